# Run this with `limo run study.yaml`, then open reports/my-study/report.html.
# Only your method is trained. The splits, the measures and the baselines' results come with limo.
study: my-study
reuse: field

# Remove this key to use all 18 datasets. The others are cal500, langlog, stackex_chess, enron,
# scene, yeast, slashdot, corel5k, reutersk500, stackex_chemistry, bibtex, stackex_cs and ohsumed.
datasets: [flags, emotions, birds, genbase, medical]

methods:
  - name: mine        # the first method is tested against each of the others
    estimator: my_method.py:MyMethod
    preprocessing: [scale, unit_rows]
    threshold: auto   # cuts fitted for each measure; `own` uses your `predict`
    # Most baselines are tuned. To tune yours on the training rows too:
    # grid: {penalty: [0.1, 0.3, 1, 3, 10]}
  # Keep any of these. One whose settings you change is trained again.
  - auto-stack
  - limo
  - limo-tuned
  - rank-svm
  - br
  - logistic
  - kernel-ridge
  - ml-knn
  - ecc
  - rakel
  - random-forest
  - boosting
  - mlp
  - prior
