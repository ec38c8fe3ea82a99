"""
Choosing a margin
=================

No one model is best on every measure. Here we train LIMO once for ranking loss and once for
macro-F1, and see that each model wins on its own measure.
"""

# %%
# The rows are random points in a square. Each of the four labels is the area on one side of a
# line. So a linear model can separate each label, if it may choose a threshold for each.
import matplotlib.pyplot as plt
import numpy as np

from limo import LIMO, measures

X = np.random.default_rng(0).uniform(-1, 1, (2000, 2))
Y = X @ np.array([[1, 0, 1, 1], [0, 1, 1, -1]]) > [-0.6, 0, 0.6, 1]
X_train, Y_train, X_test, Y_test = X[:1000], Y[:1000], X[1000:], Y[1000:]

# %%
# `LIMO.for_measure` takes the margin and the kind of threshold that the theory names. That is the
# label-wise margin for ranking loss, and the instance-wise margin for macro-F1.
scores = {}
for goal in ("ranking_loss", "macro_f1"):
    model = LIMO.for_measure(goal).fit(X_train, Y_train)
    scores[goal] = model.decision_function(X_test)
    found = measures.evaluate(Y_test, scores[goal], model.predict(X_test))
    print(f"for {goal}: ranking loss {found['ranking_loss']:.2f}, macro-F1 {found['macro_f1']:.2f}")

# %%
# The margins show why. A row has a positive label-wise margin if all of its relevant labels score
# above all of its irrelevant ones. The first model was trained for that. The second only orders
# the rows within each label, so it has no reason to make the scores of two labels comparable.
figure, panels = plt.subplots(1, 2, figsize=(8, 4), sharey=True, layout="constrained")
for axes, goal in zip(panels, scores, strict=True):
    is_right = measures.label_margins(Y_test, scores[goal]) > 0
    axes.scatter(*X_test[is_right].T, s=8, color="tab:blue", label="positive margin")
    axes.scatter(*X_test[~is_right].T, s=16, color="tab:red", marker="x", label="negative margin")
    axes.set(title=f"Trained for {goal}", xlabel="first feature", aspect="equal")
panels[0].set_ylabel("second feature")
figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
plt.show()
