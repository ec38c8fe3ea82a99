# yaml-language-server: $schema=.study.schema.json
# Run this with `limo run study.yaml`, then open reports/my-study/report.html.
# Only your method is trained. The splits, the measures and the baselines' results come with limo.
study: my-study
reuse: field

# Remove this key to use all 26 datasets. The others are cal500, langlog, enron, stackex_chess,
# scene, yeast, slashdot, corel5k, reutersk500, stackex_chemistry, bibtex, stackex_cs, ohsumed,
# chd_49, foodtruck, water_quality, virus_pseaac, plant_pseaac, rcv1_s1, yahoo_arts and
# yahoo_science.
datasets: [flags, emotions, birds, genbase, medical]

methods:
  - name: mine        # the first method is tested against each of the others
    estimator: my_method.py:MyMethod
    preprocessing: [auto_scale]   # as the tuned baselines have
    threshold: auto   # fitted for each measure; `own` uses your `predict`
    # Most baselines are tuned. To tune yours on the training rows too:
    # grid: {penalty: [0.1, 0.3, 1, 3, 10]}
  # Keep any of these. One whose settings you change is trained again.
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
