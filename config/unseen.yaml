# AutoStack on the tabular datasets that played no part in its design, less delicious.
study: unseen
title: AutoStack on datasets that played no part in its design
seed: 0
datasets:
  - flags
  - birds
  - cal500
  - genbase
  - langlog
  - stackex_chess
  - scene
  - {name: slashdot, splits: {repeats: 1}}
  - {name: corel5k, splits: {repeats: 1}}
  - {name: reutersk500, splits: {repeats: 1}}
  - {name: stackex_chemistry, splits: {repeats: 1}}
  - {name: stackex_cs, splits: {repeats: 1}}
  - {name: ohsumed, splits: {repeats: 1}}
  - {name: tmc2007, splits: {repeats: 1}}
splits: {repeats: 2}
methods: [auto-stack, logistic, kernel-ridge]
