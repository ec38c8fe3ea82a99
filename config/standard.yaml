# AutoStack on three fixed splits that other papers use, beside two baselines.
study: standard
title: AutoStack on three standard splits
summary: >
  AutoStack and two tuned baselines, on the training and test files that other papers use.
  Validation rows of bibtex helped to design AutoStack.
seed: 0
datasets: [bibtex, delicious, goemotions]
splits: {kind: given}
measures:
  - precision_at_1
  - precision_at_3
  - precision_at_5
  - ndcg_at_3
  - ndcg_at_5
  - psp_at_1
  - psp_at_3
  - psp_at_5
  - micro_f1
  - macro_f1
  - instance_f1
  - hamming_loss

methods:
  - auto-stack

  # The baselines get the same text features as the stack. Only GoEmotions has text.
  - name: logistic
    description: the built-in logistic regression for each label, on the stack's text features
    preprocessing_grid:
      - - auto_scale
        - &text {estimator: tfidf, params: {word_ngrams: 2, char_ngrams: [2, 5], max_features: 50000}}
      - [auto_scale, *text, {estimator: nystroem, params: {sharpness: 1.5}}]

  - name: kernel-ridge
    description: the built-in kernel ridge, on the stack's text features, and exact on delicious
    params: {max_exact_rows: 13000}
    preprocessing: [auto_scale, *text]

sections: [fixed_splits]
publish: minimal
