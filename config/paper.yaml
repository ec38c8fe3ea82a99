# The comparison of Wu and Zhou (ICML 2017). README.md in this folder describes every key.
study: paper
seed: 0
datasets: [cal500, enron, medical, corel5k, bibtex]
methods: [limo, limo-label, limo-inst, br, ml-knn, rank-svm, gfm]
splits:
  repeats: 10
  test_share: 0.3
sections: [theory, synthetic, fidelity]
