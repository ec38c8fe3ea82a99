# yaml-language-server: $schema=.study.schema.json
# Run this with `limo run study.yaml`, then open reports/my-study/report.html.
# Paths start from this file's folder. Only what you change is run again.
study: my-study
seed: 0

datasets:
  - name: sample
    path: sample.csv  # also ARFF, LIBSVM, .mat or .npz; check with `limo describe`
    labels: tag_*     # a glob, a list of columns, a column of tags, or a Mulan XML file
  # - emotions        # a public dataset, which is downloaded

splits:
  kind: holdout       # or kfold or stratified, with `folds`
  repeats: 5

methods:
  - limo              # also limo-label, limo-inst, rank-svm and gfm
  - br
  - ml-knn
  - name: forest      # any scikit-learn estimator, or your own as my_model.py:MyModel
    estimator: sklearn.ensemble.RandomForestClassifier
    params: {n_estimators: 50}
    # grid: {min_samples_leaf: [1, 3, 10]}  # tuned for each measure on the training rows

control: limo         # the method that the others are tested against
