"""Exercises on logistic regression."""

from itertools import islice

import numpy as np
import pandas as pd

from algorithms import LogisticRegression
from algorithms.classification_metrics import at_threshold, confusion_matrix, precision, recall
from algorithms.log_loss import log_loss, loss_gradient, row_gradients, sigmoid, with_ones
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.linear import equation, products, sheet, table_of
from chalkstep.exercises.points import added, in_link, places
from chalkstep.exercises.slips import SUMMED
from chalkstep.figures.linear import weight_words
from chalkstep.figures.panels import formula
from chalkstep.figures.tex import term
from chalkstep.figures.text import listing, num
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask
from chalkstep.lessons.kit.setup import Setup
from chalkstep.lessons.logistic_regression.model import ending, path_model, updates
from chalkstep.lessons.logistic_regression.quiz import (
    BASE_TEN,
    NO_BIAS,
    OTHER_CLASS,
    UPHILL,
    WRONG_WAY_ROUND,
)
from chalkstep.lessons.logistic_regression.threshold import THRESHOLDS

PAGE = "logistic-regression?"
OWN = PAGE + "data=own&scale=none"
HALVES = [-1.5, -1, -0.5, 0.5, 1, 1.5]
SIGMOID = "p = 1 / (1 + exp(−z)) is the probability that y = 1."
NO_RATE = "That subtracts the whole gradient. Multiply it by the learning rate first."
QUICK = 20


def score_to_loss(rng: np.random.Generator) -> Question | None:
    X, y, weights = (
        places(rng, 3, -3, 3),
        rng.permutation([0, 1, int(rng.integers(2))]),
        rng.choice(HALVES, 3),
    )
    z = with_ones(X) @ weights
    if np.abs(z).max() > 3 or not z[0]:
        return None
    p, losses = sigmoid(z), log_loss(z[:, None], y[:, None].astype(float))
    own, link = np.where(y == 1, p, 1 - p), f"{OWN}&start={in_link(weights)}&step=0"
    scores = [products(weights[:2], x, weights[2]) for x in X]
    chance = [
        Amount(z[0], {NO_BIAS: z[0] - weights[2]}, name="z"),
        Amount(p[0], {WRONG_WAY_ROUND: 1 - p[0]}, name="p"),
    ]
    slips = {OTHER_CLASS: -np.log(1 - own[0]), BASE_TEN: -np.log10(own[0])}
    parts = [
        Part(
            Ask("What are the score z and the probability p for row 1?", Amounts(chance)),
            "Put the row's features into z, then put z through the sigmoid.",
            [f"z = {scores[0]} = {num(z[0])}", f"p = 1 / (1 + exp({num(-z[0])})) ≈ {num(p[0])}"],
            link,
        ),
        Part(
            Ask("What is the loss of row 1?", Amount(losses[0], slips, slack=0.001 / own[0])),
            "Find the probability that the model gives to the row's true class, and take −ln of it.",
            [
                f"Row 1 has y = {y[0]}, so its loss is {'−ln p' if y[0] else '−ln(1 − p)'} = "
                f"−ln {num(own[0], 4)} ≈ {num(losses[0])}."
            ],
            link,
        ),
        Part(
            Ask(
                "What is the mean loss of the three rows?",
                Amount(
                    losses.mean(),
                    {SUMMED: losses.sum(), BASE_TEN: -np.log10(own).mean()},
                    slack=0.001 + np.mean(0.0005 / own),
                ),
            ),
            "Work out each row's loss in the same way, then average them.",
            [
                sheet(["Row", "w·x + b", "z", "p", "y", "Loss"], "123", scores, z, p, y, losses),
                f"Mean loss = ({added(losses)}) / 3 ≈ {num(losses.mean())}",
            ],
            link,
        ),
    ]
    given = (
        f"A model scores each row with z = {equation(weights)}, and {SIGMOID} A row's loss is "
        "−ln p if y = 1, and −ln(1 − p) if y = 0."
    )
    return Question([given], parts, table=table_of(X, y=y), label="y")


def one_update(rng: np.random.Generator) -> Question | None:
    x, y = np.sort(rng.choice(np.arange(-2, 5), 4, replace=False)), rng.permutation([0, 0, 1, 1])
    start, rate = rng.choice(HALVES[1:-1], 2), rng.choice([0.1, 0.3, 1.5])
    X = with_ones(x[:, None].astype(float))
    z, pulls = X @ start, row_gradients(X, y[:, None].astype(float), start[None])
    if np.abs(z).max() > 3 or np.abs(pulls.mean(axis=0)).min() < 0.1:
        return None
    model = LogisticRegression(C=np.inf, solver="gd", learning_rate=rate, init=start)
    first, second = islice(model.steps(x[:, None], y), 2)
    gradient, after = first.gradient[0], second.weights[0]
    if np.abs(after).min() < 0.1:
        return None
    link = f"{OWN}&start={in_link(start)}&rate={rate:g}"
    slopes = [
        Amount(g, {SUMMED: 4 * g}, name=f"for {name}", slack=0.002)
        for name, g in zip("wb", gradient, strict=True)
    ]
    moved = [
        Amount(
            new,
            {
                UPHILL: old + rate * g,
                NO_RATE: old - g,
                "That steps by the summed gradient. Use its mean over the rows.": old
                - 4 * rate * g,
            },
            name=name,
            slack=0.003,
        )
        for name, old, g, new in zip("wb", start, gradient, after, strict=True)
    ]
    parts = [
        Part(
            Ask("What is the gradient of the mean loss?", Amounts(slopes)),
            "Find z, p and p − y for each row. Average (p − y) x for w, and p − y for b.",
            [
                sheet(["x", "y", "z", "p", "(p − y) x", "p − y"], x, y, z, sigmoid(z), *pulls.T),
                *(
                    f"For {name}: ({added(column)}) / 4 ≈ {num(g)}"
                    for name, column, g in zip("wb", pulls.T, gradient, strict=True)
                ),
            ],
            f"{link}&step=0",
        ),
        Part(
            Ask(f"What are the weights after one update, at a rate of {rate:g}?", Amounts(moved)),
            "Each weight steps against its own entry of the gradient.",
            [
                f"{name} − rate × gradient = {num(old)} − {rate:g} × {term(num(g))} ≈ {num(new)}"
                for name, old, g, new in zip("wb", start, gradient, after, strict=True)
            ],
            f"{link}&step=1",
        ),
    ]
    given = (
        f"Gradient descent starts at {weight_words(start)}, on the mean log loss with no penalty. "
        f"The score is z = w x + b, and {SIGMOID} Keep three decimals."
    )
    return Question([given], parts, table=pd.DataFrame({"x": x, "y": y}), label="y")


def add_a_penalty(rng: np.random.Generator) -> Question | None:
    X, y = places(rng, 5, -2, 2), rng.permutation([0, 0, 1, 1, int(rng.integers(2))])
    weights, C = rng.choice([-2, -1.5, -0.5, 0.5, 1.5, 2], 3), rng.choice([0.1, 0.3, 1])
    step = next(LogisticRegression(C=C, solver="gd", init=weights).steps(X, y))
    w, b, strength = weights[:2], weights[2], 1 / (5 * C)
    loss = step.loss - strength * (w @ w) / 2
    plain = loss_gradient(with_ones(X), y[:, None].astype(float), weights[None], 0)[0]
    if np.abs([plain, step.gradient[0]]).min() < 0.05:
        return None
    spared = "That penalises the bias too. The penalty is on w alone."
    link = f"{OWN}&start={in_link(weights)}&l2=on&C={C:g}&step=0"
    slips = {
        spared: step.loss + strength * b**2 / 2,
        "That uses |w| itself. The penalty has its square.": loss + strength * np.hypot(*w) / 2,
        "That leaves out the 2 in 2Cn.": loss + strength * (w @ w),
    }
    halved = "The derivative of w² is 2w, which cancels the 2 in 2Cn."
    entries = [
        *(
            Amount(
                step.gradient[0, j], {halved: plain[j] + strength * w[j] / 2}, name=f"for w{j + 1}"
            )
            for j in (0, 1)
        ),
        Amount(step.gradient[0, 2], {spared: plain[2] + strength * b}, name="for b"),
    ]
    squares = " + ".join(f"{term(num(weight))}^2" for weight in w)
    parts = [
        Part(
            Ask("What is the penalised loss?", Amount(step.loss, slips)),
            "|w|² is the sum of the squared weights, and n is the number of rows.",
            [
                formula(
                    rf"{num(loss)} + \frac{{{squares}}}{{2 \times {C:g} \times 5}} \approx {num(step.loss)}"
                )
            ],
            link,
        ),
        Part(
            Ask("What is the gradient of the penalised loss?", Amounts(entries)),
            "Differentiate the penalty with respect to each weight, and add that to its entry.",
            [
                "The penalty adds w / (Cn) to the entry for each weight, and nothing to that for b.",
                *(
                    f"For w{j + 1}: {num(plain[j])} + {term(num(w[j]))} / ({C:g} × 5) ≈ {entries[j].text}"
                    for j in (0, 1)
                ),
                f"For b: {entries[2].text}, as before.",
            ],
            link,
        ),
    ]
    given = (
        f"At {weight_words(weights)}, the mean log loss of these n rows is {num(loss)}. Its gradient "
        f"for w1, w2 and b is {listing(map(num, plain))}. Now add the L2 penalty |w|² / (2Cn), with "
        f"C = {C:g}."
    )
    return Question([given], parts, table=table_of(X, y=y), label="y")


def move_the_threshold(rng: np.random.Generator) -> Question | None:
    x = np.sort(rng.choice(np.arange(1, 13), 8, replace=False))
    y, threshold = (
        (x + rng.normal(0, 3, 8) > 6.5).astype(int),
        rng.choice([0.3, 0.4, 0.6, 0.7, 0.8]),
    )
    if not 3 <= y.sum() <= 5 or np.sum(np.diff(y) < 0) == 0 or x[y == 1].mean() < x.mean() + 0.5:
        return None
    p = LogisticRegression(C=np.inf).solve(x[:, None], y).predict_proba(x[:, None])[:, 1]
    called = at_threshold(p, threshold)
    confusion = confusion_matrix(y, called.astype(int), labels=[0, 1])
    (tn, fp), (fn, tp) = confusion
    if np.abs(p - threshold).min() < 0.01 or not tp or fp == fn or np.all(called == (p >= 0.5)):
        return None
    link = f"{OWN}&timeline=threshold&x=x&y=(none)&step={THRESHOLDS.index(threshold)}"
    counts = [Amount(n, name=name, slack=0) for name, n in [("TP", tp), ("FP", fp), ("FN", fn)]]
    shares = [
        Amount(
            precision(confusion),
            {
                "That is the recall. Precision divides by the rows called positive.": recall(
                    confusion
                )
            },
            name="precision",
        ),
        Amount(
            recall(confusion),
            {"That is the precision. Recall divides by the rows with y = 1.": precision(confusion)},
            name="recall",
        ),
    ]
    outcomes = np.array([["TN", "FP"], ["FN", "TP"]])[y, called.astype(int)]
    parts = [
        Part(
            Ask(
                "How many true positives, false positives and false negatives are there?",
                Amounts(counts),
            ),
            "Mark each row whose p reaches the threshold, then compare the marks with y.",
            [
                sheet(
                    ["Row", "p", "Called", "y", "Outcome"],
                    range(1, 9),
                    p.round(2),
                    called * 1,
                    y,
                    outcomes,
                ),
                f"TP = {tp}, FP = {fp}, FN = {fn} and TN = {tn}.",
            ],
            link,
        ),
        Part(
            Ask("What are the precision and the recall?", Amounts(shares)),
            "Precision is about the rows that were called positive. Recall is about those that are.",
            [
                f"Precision = TP / (TP + FP) = {tp} / {tp + fp} = {shares[0].text}",
                f"Recall = TP / (TP + FN) = {tp} / {tp + fn} = {shares[1].text}",
            ],
            link,
        ),
    ]
    given = (
        "A message with x links in it is spam if y = 1, and a fitted model gives it the probability "
        f"p of being so. The filter calls it spam, or positive, when p ≥ {threshold:g}."
    )
    return Question(
        [given], parts, table=pd.DataFrame({"x": x, "y": y, "p": p.round(2)}), label="y"
    )


def quick_descent(setup: Setup) -> Score:
    assert setup.data
    values = setup.link.values
    last = updates(setup.data, path_model(values, solver="gd", learning_rate=values["rate"]))[-1]
    met = last.stop == "converged" and last.n_iter <= QUICK
    return Score(met, f"It {ending(last.stop or '', last.n_iter)}.")


KINDS = [
    Kind("loss", "From score to loss", score_to_loss),
    Kind("update", "One update of gradient descent", one_update),
    Kind("penalty", "Add an L2 penalty", add_a_penalty),
    Kind("threshold", "Precision and recall", move_the_threshold),
]
CLAIMS = [
    Claim(
        "only-descent",
        "No formula gives the best weights, so gradient descent is the only way to find them.",
        False,
        "Newton's method reaches the same loss in a handful of updates. Descent needs over a hundred.",
        PAGE + "timeline=newton&data=hours-studied&rate=1.5&step=last",
    ),
    Claim(
        "always-converge",
        "Given enough updates, the weights settle on any table.",
        False,
        "A line separates these rows, so with no penalty longer weights always lower the loss. Step "
        "back, and see them grow at every update.",
        PAGE + "data=maximal-margin&solver=newton&start=0,0,0&step=last",
    ),
    Claim(
        "faster-rate",
        "Doubling the learning rate always gets descent to the answer sooner.",
        False,
        "Here a rate of 1.5 converges, and a rate of 3 overshoots and never settles.",
        PAGE + "timeline=rates&data=hours-studied&rate1=0.03&rate2=1.5&rate3=3&step=last",
    ),
    Claim(
        "penalty-settles",
        "With an L2 penalty there are best weights, even when a line separates the classes.",
        True,
        "The penalty grows with the weights, so at some length it outweighs the gain. On these "
        "separable rows the solver converges.",
        PAGE + "data=maximal-margin&solver=newton&start=0,0,0&l2=on&C=1&step=last",
    ),
    Claim(
        "recall-falls",
        "Raising the threshold can never raise the recall.",
        True,
        "A higher threshold calls fewer rows positive, so it can only lose true positives. Slide to "
        "the right, and watch the recall.",
        PAGE + "timeline=threshold&data=two-blobs&noise=0.45&step=34",
    ),
    Claim(
        "same-start",
        "With every weight and the bias at 0, the mean loss is always the same, for any two classes.",
        True,
        "Every row has p = 0.5, so every row's loss is ln 2 = 0.6931, whichever its class.",
        PAGE + "data=hours-studied&start=0,0&step=0",
    ),
]
CHALLENGE = Challenge(
    "quick-descent",
    "Downhill in a hurry",
    f"Make gradient descent converge on the hours studied in {QUICK} updates or fewer.",
    PAGE + "data=hours-studied&solver=gd&rate=1.5&scale=none&step=last",
    ["rate", "scale"],
    quick_descent,
    "No rate is quick in a long, thin valley. What would make the contours rounder?",
)
TOPIC = Topic("logistic-regression", KINDS, CLAIMS, [CHALLENGE])
