# Every built-in method of note, as it ships, on the tabular catalog less its two largest datasets.
study: field
title: The field benchmark
summary: >
  The usual baselines beside LIMO and AutoStack, each with the settings and the grid that it ships
  with, by five-fold cross-validation. We had seen the results on the held-out datasets once, before
  the last change to AutoStack.
seed: 0
ranking: like_for_like
splits: {kind: kfold, folds: 5}
datasets:
  # Each of these 18 was used to design the scaling, the grids or AutoStack.
  - flags
  - cal500
  - emotions
  - birds
  - genbase
  - medical
  - langlog
  - stackex_chess
  - enron
  - scene
  - yeast
  - slashdot
  - {name: corel5k, splits: &over_4000_rows {one_inner_fold: true}}
  - {name: reutersk500, splits: *over_4000_rows}
  - {name: stackex_chemistry, splits: *over_4000_rows}
  - {name: bibtex, splits: *over_4000_rows}
  - {name: stackex_cs, splits: *over_4000_rows}
  - {name: ohsumed, splits: *over_4000_rows}
  # These eight are held out: no design or grid may follow from their results.
  - chd_49
  - foodtruck
  - water_quality
  - virus_pseaac
  - plant_pseaac
  - {name: rcv1_s1, splits: *over_4000_rows}
  - {name: yahoo_arts, splits: *over_4000_rows}
  - {name: yahoo_science, splits: *over_4000_rows}
methods:
  - auto-stack
  - limo
  - limo-tuned
  - rank-svm
  - rank-svm-tuned
  - br
  - br-tuned
  - logistic
  - kernel-ridge
  - mean-ensemble
  - ml-knn
  - ml-knn-tuned
  - ecc
  - rakel
  - lift
  - llsf
  - camel
  - random-forest
  - boosting
  - mlp
  - prior
rank_by: [
  hamming_loss, ranking_loss, one_error, coverage, average_precision, macro_f1, instance_f1,
  micro_f1, macro_auc, instance_auc, micro_auc,
]
measures: [
  hamming_loss, ranking_loss, one_error, coverage, average_precision, macro_f1, instance_f1,
  micro_f1, macro_auc, instance_auc, micro_auc,
  coverage_normalised,
  subset_accuracy, jaccard, micro_precision, micro_recall, macro_precision, macro_recall,
  macro_average_precision,
  precision_at_1, precision_at_3, precision_at_5, recall_at_1, recall_at_3, recall_at_5,
  ndcg_at_1, ndcg_at_3, ndcg_at_5, psp_at_1, psp_at_3, psp_at_5,
]
sections: [solver, published]
solver_dataset: enron
publish: minimal
