# The comparison of Wu and Zhou (ICML 2017). docs/reference/config.md describes every key.
study: paper
title: Wu and Zhou (ICML 2017), reproduced
summary: “A Unified View of Multi-Label Performance Measures”, with new code.
seed: 0
datasets: [cal500, enron, medical, corel5k, bibtex]
methods:
  - {name: limo, label: LIMO}
  - {name: limo-label, label: LIMO-label}
  - {name: limo-inst, label: LIMO-inst}
  - {name: br, label: BR}
  - {name: ml-knn, label: ML-kNN}
  - {name: rank-svm, label: Rank-SVM}  # our addition: the paper did not run it
  - {name: gfm, label: GFM}
splits:
  repeats: 10
  test_share: 0.3
  group_duplicates: false  # as in the paper, copies of a row may fall on both sides
out_of_fold: false  # as in the paper, thresholds are fitted on training scores
sections: [reproduction, theory, synthetic, fidelity]
