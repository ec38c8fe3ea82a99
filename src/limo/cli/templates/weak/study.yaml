# yaml-language-server: $schema=.study.schema.json
# Run this with `limo run study.yaml`, then open reports/my-study/report.html.
# Only your method is trained. The splits, the weak labels and the baselines' results come with limo.
study: my-study
reuse: weak

# Remove this key to get the fifth dataset too, which is medical.
datasets: [flags, emotions, birds, chd_49]

# The main tables are for single positives, and the curves for these three kinds.
# You can remove kinds and values. With other ones, the baselines are trained too.
sweep:
  parameter: rate
  kinds: [unknown, hidden_positives, false_positives]
  values: [0.3, 0.5, 0.7]

# Remove this key to get one_error, coverage, macro_f1 and macro_auc too.
measures: [hamming_loss, ranking_loss, average_precision, micro_f1]

methods:
  - name: mine        # the first method is tested against each of the others
    estimator: my_method.py:MyMethod
    preprocessing: [auto_scale, dense]
    # The method is told how many labels were flipped, and the report marks it for that.
    # Remove this line if your method does not need to know. "{rate}" gives the rate of the sweep.
    params: {hidden_rate: "{hidden_rate}", false_rate: "{false_rate}"}
    # The baselines are tuned. To tune yours on the training rows too:
    # grid: {penalty: [0.3, 1, 3, 10]}
  # Keep any of these. One whose settings you change is trained again.
  - assume-negative
  - weak-negatives
  - noise-corrected
  - logistic
  - limo-tuned
  - {name: reference, base: logistic, true_labels: true}
