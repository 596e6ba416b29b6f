"""The formulas of logistic regression: from scores to probabilities, the loss and its derivatives.

X        the features, after `with_ones` has added a last column of ones to carry the bias
W        weights: one row for two classes, otherwise a row for each class; the bias comes last
z        scores: a row for each example, a column for each row of W
p        probabilities, shaped as z
Y        what p should be: 1 in the column of the example's class, 0 elsewhere
penalty  the strength of the L2 penalty, λ = 1 / (C n)
"""

import numpy as np

from algorithms.base import Floats, Ints


def with_ones(features: Floats) -> Floats:
    """The bias is the weight of a feature that is always 1."""
    return np.column_stack([features, np.ones(len(features))])


def indicators(codes: Ints, n_classes: int) -> Floats:
    """Y. Two classes need only the second class's column."""
    Y = (codes[:, None] == np.arange(n_classes)).astype(float)
    return Y[:, 1:] if n_classes == 2 else Y


def linear_scores(X: Floats, W: Floats) -> Floats:
    """z = w·x + b"""
    return X @ W.T


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + e^-z), arranged so that no power is positive and none can overflow."""
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def log_odds(p: float) -> float:
    """log(p / (1 - p)): the score whose sigmoid is p."""
    return float(np.log(p / (1 - p)))


def softmax(z: Floats) -> Floats:
    """e^z / Σ e^z along each row. Taking away the largest z first changes nothing but the range."""
    powers = np.exp(z - z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def log_sum_exp(z: Floats) -> Floats:
    """log Σ e^z along each row, kept in range in the same way."""
    largest = z.max(axis=1)
    return largest + np.log(np.exp(z - largest[:, None]).sum(axis=1))


def probabilities(z: Floats) -> Floats:
    """The sigmoid of a single score, or the softmax of several."""
    return sigmoid(z) if z.shape[1] == 1 else softmax(z)


def log_loss(z: Floats, Y: Floats) -> Floats:
    """Two classes: -log p for a row of class 1, and -log(1 - p) for a row of class 0."""
    return np.logaddexp(0, np.where(Y == 1, -z, z))[:, 0]


def cross_entropy(z: Floats, Y: Floats) -> Floats:
    """Several classes: -log of the probability that softmax gives to each row's own class."""
    return log_sum_exp(z - np.sum(z * Y, axis=1, keepdims=True))


def row_losses(z: Floats, Y: Floats) -> Floats:
    """Each row's negative log-likelihood."""
    return log_loss(z, Y) if z.shape[1] == 1 else cross_entropy(z, Y)


def mean_loss(X: Floats, Y: Floats, W: Floats, penalty: float) -> float:
    """The mean of the rows' losses, plus ½ λ |w|². The bias is not penalised."""
    return float(row_losses(linear_scores(X, W), Y).mean() + penalty / 2 * np.sum(W[:, :-1] ** 2))


def loss_landscape(X: Floats, Y: Floats, tries: Floats, penalty: float) -> Floats:
    """Two classes: `mean_loss` for each row of weights in `tries`."""
    losses = np.logaddexp(0, linear_scores(np.where(Y == 1, -X, X), tries))
    return losses.mean(axis=0) + penalty / 2 * np.sum(tries[:, :-1] ** 2, axis=1)


def row_gradients(X: Floats, Y: Floats, W: Floats) -> Floats:
    """Two classes: (p - y) x, the pull of each row on the weights."""
    return (sigmoid(linear_scores(X, W)) - Y) * X


def penalty_strength(C: float, n: int) -> float:
    """λ = 1 / (C n)"""
    return 1 / (C * n)


def loss_gradient(X: Floats, Y: Floats, W: Floats, penalty: float) -> Floats:
    """The mean of (p - y) x, plus λ w."""
    errors = probabilities(linear_scores(X, W)) - Y
    gradient = errors.T @ X / len(X)
    gradient[:, :-1] += penalty * W[:, :-1]
    return gradient


def loss_hessian(X: Floats, W: Floats, penalty: float) -> Floats:
    """The mean of p (1 - p) x xᵀ, plus λ. Between classes a and b it is -p_a p_b x xᵀ."""
    z, classes = linear_scores(X, W), range(len(W))
    p = probabilities(z).T
    rest = sigmoid(-z).T if len(W) == 1 else (1 - np.eye(len(W))) @ p  # 1 - p, even when p ≈ 1
    hessian = np.block(
        [[(X.T * (p[a] * (rest[a] if a == b else -p[b]))) @ X for b in classes] for a in classes]
    )
    penalised = np.arange(1, W.size + 1) % X.shape[1] > 0  # Every weight but the biases.
    return hessian / len(X) + np.diag(penalty * penalised)


def separates(z: Floats, Y: Floats) -> bool:
    """Whether every row is strictly on its own class's side."""
    if z.shape[1] == 1:
        return bool(np.all(np.where(Y == 1, z, -z) > 0))
    return bool(np.all(z[Y == 1] > np.where(Y == 1, -np.inf, z).max(axis=1)))
