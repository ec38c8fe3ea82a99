# The paper's rules and methods on yeast, read from the river package: no network is needed.
study: demo
title: LIMO and four baselines on yeast
summary: >
  A short demonstration with the methods of Wu and Zhou (ICML 2017). One dataset and three splits
  are too few for a conclusion.
datasets:
  - name: yeast
    path: river:yeast
    labels: Class*
splits:
  repeats: 3
sections: [theory, synthetic]
