"""
A PyTorch network in a study
============================

A study can train any class that has `fit`, `decision_function` and `predict`. Here that class is a
small network. We train it with four losses, to see what LIMO's two margins do for a network.

PyTorch is not installed with limo, so the manual shows the results of an earlier run. It took
half an hour on one core.

.. code-block:: sh

   pip install torch
   limo run examples/pytorch_network.yaml
"""

# %%
# The losses
# ----------
# The usual loss is the cross-entropy of each label. A margin loss asks instead that each relevant
# label of a row scores at least 1 above each irrelevant one. That is the label-wise margin. On the
# transposed batch, the same function gives the instance-wise margin.
import copy

import numpy as np
import torch
from sklearn.base import BaseEstimator

# sphinx_gallery_thumbnail_path = "images/pytorch_network.png"


def cross_entropy(scores, labels):
    return torch.nn.functional.binary_cross_entropy_with_logits(scores, labels)


def margin_loss(scores, labels):
    """The mean hinge loss of the (relevant, irrelevant) pairs in each row."""
    margins = scores[:, :, None] - scores[:, None, :]
    is_pair = labels[:, :, None] * (1 - labels[:, None, :])
    hinges = (torch.relu(1 - margins) * is_pair).sum(dim=(1, 2))
    return (hinges / is_pair.sum(dim=(1, 2)).clamp(min=1)).mean()


def label_wise(scores, labels):
    return margin_loss(scores, labels)


def instance_wise(scores, labels):
    return margin_loss(scores.T, labels.T)


def both_margins(scores, labels):
    return label_wise(scores, labels) + instance_wise(scores, labels)


LOSSES = {loss.__name__: loss for loss in (cross_entropy, label_wise, instance_wise, both_margins)}


# %%
# The network
# -----------
# A study calls `fit` with training rows only, so early stopping must hold out some of these. The
# study also sets `random_state`, to another number for each split and seed.
class Network(BaseEstimator):
    def __init__(self, loss="cross_entropy", width=256, patience=10, random_state=None):
        self.loss = loss
        self.width = width
        self.patience = patience
        self.random_state = random_state

    def fit(self, X, Y):
        torch.manual_seed(self.random_state or 0)
        X, Y = (torch.tensor(matrix, dtype=torch.float32) for matrix in (X, Y))
        self.layers_ = torch.nn.Sequential(
            torch.nn.Linear(X.shape[1], self.width),
            torch.nn.ReLU(),
            torch.nn.Dropout(0.5),
            torch.nn.Linear(self.width, Y.shape[1]),
        )
        optimizer = torch.optim.Adam(self.layers_.parameters(), lr=0.003)
        loss = LOSSES[self.loss]

        # Early stopping watches a tenth of the training rows, on which the network never trains.
        watched, trained = torch.randperm(len(X)).tensor_split([len(X) // 10])
        best_loss, best_epoch = np.inf, 0
        for epoch in range(300):
            self.layers_.train()
            for batch in trained[torch.randperm(len(trained))].split(128):
                optimizer.zero_grad()
                loss(self.layers_(X[batch]), Y[batch]).backward()
                optimizer.step()
            self.layers_.eval()
            watched_loss = loss(self.layers_(X[watched]), Y[watched]).item()
            if watched_loss < best_loss:
                best_loss, best_epoch = watched_loss, epoch
                best_weights = copy.deepcopy(self.layers_.state_dict())
            elif epoch - best_epoch >= self.patience:
                break
        self.layers_.load_state_dict(best_weights)
        return self

    @torch.no_grad()
    def decision_function(self, X):
        return self.layers_(torch.tensor(X, dtype=torch.float32)).numpy()

    def predict(self, X):
        return self.decision_function(X) > 0


# %%
# The study
# ---------
# The network gets dense, scaled features. With `seeds: 3`, it is trained three times on each split,
# and the report says how much the seed alone changes. The results of the two baselines come with
# limo.
#
# .. literalinclude:: ../../examples/pytorch_network.yaml
#    :language: yaml
#
# The results
# -----------
# The report has 31 measures. This command draws the ranks on five of them:
#
# .. code-block:: sh
#
#    limo report examples/reports/network --output five-measures \
#        --measures ranking_loss average_precision macro_auc macro_f1 micro_auc
#
# .. image:: /images/pytorch_network.png
#    :width: 480
#    :alt: The average ranks of the six methods on five measures. Logistic regression is first on
#          all of them.
#
# Each margin alone has the weak point that the theory predicts. Of the four losses, the
# instance-wise margin is the best on macro-AUC, but the worst on ranking loss. The label-wise
# margin is the worst on macro-AUC. Both margins together avoid these weak points, but they do no
# better than cross-entropy overall.
#
# Logistic regression beats all four. But it is tuned, on a grid that was designed on these
# datasets among others, and our network is not tuned at all. Five datasets are also too few to say
# much about small differences.
