# The stored baselines of `reuse: weak`: five methods under four kinds of weak training labels.
study: weak
title: The weak-label benchmark
summary: >
  Five tuned methods are trained on weak labels, and tested on the true ones. The main tables are for
  single positives. The curves, under Results, are for unknown labels, hidden positives and false
  positives. Tuning and thresholds see only the weak labels.
seed: 0
datasets: [flags, emotions, birds, chd_49, medical]
splits: {kind: kfold, folds: 5}
training_labels: {kind: single_positive}
sweep:
  parameter: rate
  kinds: [unknown, hidden_positives, false_positives]
  values: [0.3, 0.5, 0.7]
measures: [
  hamming_loss, ranking_loss, one_error, coverage, average_precision, macro_f1, micro_f1, macro_auc,
]
methods:
  - assume-negative
  - weak-negatives
  - noise-corrected
  - logistic
  - limo-tuned
  - {name: reference, base: logistic, true_labels: true}
publish: minimal
