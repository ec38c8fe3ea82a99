"""Ridge regression as a command."""

import sys

import numpy as np
from helper import PENALTY

train, test = map(np.load, sys.argv[1:3])
X, Y = train["X"], train["Y"]
weights = np.linalg.solve(X.T @ X + PENALTY * np.eye(X.shape[1]), X.T @ Y)
np.savez(sys.argv[3], scores=test["X"] @ weights)
