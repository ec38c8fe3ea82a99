study: network
reuse: field
datasets: [emotions, birds, medical, scene, yeast]
methods:
  - name: cross-entropy
    estimator: pytorch_network.py:Network
    preprocessing: [auto_scale, dense]
    threshold: auto
    seeds: 3
  - {name: both-margins, base: cross-entropy, params: {loss: both_margins}}
  - {name: label-wise, base: cross-entropy, params: {loss: label_wise}}
  - {name: instance-wise, base: cross-entropy, params: {loss: instance_wise}}
  - mlp
  - logistic
