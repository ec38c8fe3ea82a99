# Other readings of the paper's set-up, for the report's table of distances from its Figure 4.
study: alternatives
title: Other readings of Wu and Zhou's set-up
summary: >
  The paper's six methods, and four variants that were chosen with its Figure 4 in view. They help to
  explain our distance from that figure. They confirm nothing, and are no fair baselines.
seed: 0
datasets: [cal500, enron, medical, corel5k, bibtex]
methods:
  - {name: limo, label: LIMO}
  - {name: limo-label, label: LIMO-label}
  - {name: limo-inst, label: LIMO-inst}
  - {name: br, label: BR}
  - {name: ml-knn, label: ML-kNN}
  - {name: gfm, label: GFM}
  - {name: limo-pairs, base: limo, params: {sampling: pairs}}
  - {name: limo-label-pairs, base: limo-label, params: {sampling: pairs}}
  - {name: limo-inst-pairs, base: limo-inst, params: {sampling: pairs}}
  - {name: br-hinge, estimator: limo.paper.alternatives.HingeRelevance}
splits:
  repeats: 10
  test_share: 0.3
  group_duplicates: false  # as in the paper, copies of a row may fall on both sides
out_of_fold: false  # as in the paper, thresholds are fitted on training scores
sections: [reproduction]
publish: minimal
