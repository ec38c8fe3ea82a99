# The comparison of Wu and Zhou (ICML 2017). README.md in this folder describes every key.
study: paper
title: A Unified View of Multi-Label Performance Measures, reproduced
summary: >
  Wu and Zhou (ICML 2017) explain eleven multi-label measures by two margins, and propose LIMO, a
  linear model that widens them. This study runs their comparison again, with new code. All figures
  are measured here, and none is taken from the paper.
seed: 0
datasets: [cal500, enron, medical, corel5k, bibtex]
methods: [limo, limo-label, limo-inst, br, ml-knn, rank-svm, gfm]
splits:
  repeats: 10
  test_share: 0.3
sections: [theory, synthetic, fidelity]
