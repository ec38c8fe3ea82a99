datasets: [{name: yeast, path: "river:yeast", labels: Class*}]
splits: {repeats: 1}
methods:
  - {name: theirs, command: "python ridge.py {train} {test} {scores}", format: npz}
