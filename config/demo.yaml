# The paper's rules and methods on yeast, read from the river package: no network is needed.
study: demo
datasets:
  - name: yeast
    path: river:yeast
    labels: Class*
splits:
  repeats: 3
sections: [theory, synthetic]
