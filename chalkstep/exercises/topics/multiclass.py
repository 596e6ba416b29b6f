"""Exercises on several classes."""

from itertools import islice
from typing import Any

import numpy as np

from algorithms import SVC, LogisticRegression, OneVsOneClassifier, OneVsRestClassifier
from algorithms.base import Floats, Ints
from algorithms.log_loss import sigmoid, softmax, with_ones
from algorithms.one_vs_one import class_pairs, count_votes, is_tied, sum_confidence
from chalkstep.exercises.kinds import Block, Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.linear import equation, is_neat, products, sheet, table_of
from chalkstep.exercises.points import added, in_link, places
from chalkstep.exercises.slips import SUMMED
from chalkstep.figures.tex import term
from chalkstep.figures.text import listing, num, point
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, Pick
from chalkstep.lessons.kit.query import query_row
from chalkstep.lessons.kit.setup import Setup
from chalkstep.lessons.logistic_regression.quiz import BASE_TEN, NO_BIAS
from chalkstep.lessons.multiclass.model import base_model
from chalkstep.lessons.multiclass.quiz import FURTHEST, NO_SUM
from chalkstep.lessons.svm.model import FINE

PAGE = "multiclass?"
OWN = PAGE + "data=own&scale=none"
ABC, ABCD = ["A", "B", "C"], ["A", "B", "C", "D"]
QUERIES = np.argwhere(np.ones((13, 13))) / 2


def highest_score(rng: np.random.Generator) -> Question | None:
    X = places(rng, 3, 0, 5)
    sides = X - np.roll(X, 1, axis=0)
    # With no blunt corner, each weight is a whole number divided by the triangle's area.
    blunt = np.sum(sides * np.roll(sides, 1, axis=0), axis=1).max() > 0
    if blunt or round(abs(np.linalg.det(sides[:2]))) not in (8, 10, 20):
        return None
    model = OneVsRestClassifier(SVC(C=10, kernel="linear", tol=FINE)).fit(X, ABC)
    biases, *ones = model.binary_scores([[0, 0], [1, 0], [0, 1]])
    W, query = np.column_stack([*(ones - biases), biases]), rng.integers(0, 6, 2)
    scores = W.round(2) @ np.append(query, 1)
    second, first = np.sort(scores)[-2:]
    claims = int(np.sum(scores > 0))
    if (
        not is_neat(W)
        or first - second < 0.01
        or np.abs(scores).min() < 0.01
        or (claims == 1 and rng.random() < 0.7)
    ):
        return None
    W, winner, furthest = W.round(2), ABC[scores.argmax()], ABC[np.abs(scores).argmax()]
    link = f"{OWN}&base=linear&C=10&query={in_link(query)}"
    boxes = [
        Amount(score, {NO_BIAS: score - b} if b else {}, name=name)
        for name, score, b in zip(ABC, scores, W[:, 2], strict=True)
    ]
    nobody = {
        "One-vs-rest always answers: it compares the scores, whatever their signs.": "none of them"
    }
    parts = [
        Part(
            Ask(f"What score does each model give the query {point(query)}?", Amounts(boxes)),
            "Put the query's features into each model's score.",
            [
                sheet(
                    ["Model", "w·x + b", "Score"],
                    ABC,
                    [products(w[:2], query, w[2]) for w in W],
                    scores,
                )
            ],
            f"{link}&step=2",
        ),
        Part(
            Ask("How many of the models claim it?", Amount(claims, slack=0)),
            "Each model decides by itself, so there may be any number of claims.",
            [f"Scores above 0: {listing(np.array(ABC)[scores > 0]) if claims else 'none'}."],
            f"{link}&step=3",
        ),
        Part(
            Ask(
                "Which class does one-vs-rest give it?",
                Pick(
                    [*ABC, "none of them"],
                    [winner],
                    nobody | ({FURTHEST: furthest} if furthest != winner else {}),
                ),
            ),
            "The claims do not decide it. Compare the scores.",
            [f"The highest of {listing(map(num, scores))} is {num(first)}, which is {winner}'s."],
            f"{link}&step=4",
        ),
    ]
    given: list[Block] = [
        "Three linear SVMs learned from the rows below, each one class against the rest. A model "
        "claims the places that it scores above 0.",
        sheet(["Model", "Score"], [f"{name} against the rest" for name in ABC], map(equation, W)),
    ]
    return Question(given, parts, table=table_of(X, **{"class": ABC}), label="class")


def count_the_votes(rng: np.random.Generator) -> Question | None:
    X, y = places(rng, 7, 0, 6), [*ABCD, *rng.choice(ABCD, 3, replace=False)]
    model = OneVsOneClassifier(SVC(C=3, kernel="linear", tol=FINE)).fit(X, y)
    machines: list[Any] = model.estimators_
    if any(np.abs(machine.dual_coef_).min() > 2.999 for machine in machines):
        return None  # With every α at C, many biases are equally good.
    everywhere = model.binary_scores(QUERIES)
    ranked = np.sort(model.decision_function(QUERIES), axis=1)
    clear = (np.abs(everywhere).min(axis=1) > 0.05) & (ranked[:, -1] - ranked[:, -2] > 0.02)
    ties = clear & is_tied(count_votes(everywhere, 4))
    if not clear.any():
        return None
    chosen = rng.choice(np.flatnonzero(ties if ties.any() else clear))
    query, scores = QUERIES[chosen], everywhere[chosen].round(3)
    votes, confidence = count_votes(scores[None], 4)[0], sum_confidence(scores[None], 4)[0]
    winner, leaders = str(model.predict([query])[0]), np.flatnonzero(votes == votes.max())
    pairs = class_pairs(4)
    names = [f"{ABCD[later]} against {ABCD[earlier]}" for earlier, later in pairs]
    ballots = [ABCD[pair[int(score > 0)]] for pair, score in zip(pairs, scores, strict=True)]
    backwards = (
        "That reads each sign the wrong way round. Above 0 is a vote for the class named first."
    )
    boxes = [
        Amount(n, {backwards: 3 - n}, name=name, slack=0)
        for name, n in zip(ABCD, votes, strict=True)
    ]
    signed = sum_confidence(np.diag(scores), 4)  # A row for each model.
    sums = [
        f"{ABCD[c]}: {added(signed[signed[:, c] != 0, c])} = {num(confidence[c])}" for c in leaders
    ]
    earliest = ABCD[leaders[0]]
    slips = {"That class is only the first of those that tie. Add up their scores.": earliest}
    link = f"{OWN}&timeline=pairs&base=linear&C=3&query={in_link(query)}"
    parts = [
        Part(
            Ask("How many votes does each class get?", Amounts(boxes)),
            "Each model casts one vote, however large or small its score.",
            [sheet(["Model", "Score", "Votes for"], names, scores, ballots)],
            f"{link}&step=6",
        ),
        Part(
            Ask("Which class wins?", Pick(ABCD, [winner], slips if earliest != winner else {})),
            "Votes come first. Use the scores only among classes that tie for the most votes.",
            [
                f"{listing(ABCD[c] for c in leaders)} tie, so their scores are added.",
                *sums,
                f"{winner} wins.",
            ]
            if len(leaders) > 1
            else [
                f"{winner} alone has {num(votes.max())} votes, so the sizes of the scores do not matter."
            ],
            f"{link}&step=7",
        ),
    ]
    given: list[Block] = [
        f"One-vs-one learned from the rows below, and its models score the query {point(query)} as shown. "
        "A score above 0 is a vote for the class named first. Among classes that tie for the most votes, "
        "the winner has the highest sum of the scores in its favour, less those against it.",
        sheet(["Model", *names], ["Score"], *scores[:, None]),
    ]
    return Question(given, parts, table=table_of(X, **{"class": y}), label="class")


def _first_update(rng: np.random.Generator) -> tuple[Floats, Ints, float, Floats]:
    """Rows, their classes, a rate and the weights after one update. The rate makes those neat."""
    X, y = (
        places(rng, n := int(rng.integers(4, 6)), -2, 3),
        rng.permutation([0, 1, 2, *rng.integers(3, size=n - 3)]),
    )
    rate = rng.choice([0.3, 1.5, 3])
    _, step = islice(LogisticRegression(solver="gd", learning_rate=rate).steps(X, y), 2)
    return X, y, rate, step.weights.round(6)


def softmax_by_hand(rng: np.random.Generator) -> Question | None:
    (X, y, rate, W), query = _first_update(rng), rng.integers(-2, 4, 2)
    z, c = W @ np.append(query, 1), int(rng.integers(3))
    if not is_neat(W) or not 0.7 < np.abs(z).max() < 3 or z[c] < -1:
        return None
    p, link = (
        softmax(z[None])[0],
        f"{OWN}&timeline=softmax&rate={rate:g}&query={in_link(query)}&step=1",
    )
    boxes = [
        Amount(round(score, 6), {NO_BIAS: score - b}, name=name)
        for name, score, b in zip(ABC, z, W[:, 2], strict=True)
    ]
    slips = {
        NO_SUM: np.exp(z[c]),
        "That is the sigmoid of its own score. Softmax weighs it against the others.": sigmoid(z)[
            c
        ],
    }
    parts = [
        Part(
            Ask(f"What is each class's score z at the query {point(query)}?", Amounts(boxes)),
            "Each class has weights and a bias of its own.",
            [sheet(["Class", "w·x + b", "z"], ABC, [products(w[:2], query, w[2]) for w in W], z)],
            link,
        ),
        Part(
            Ask(
                f"What probability does softmax give to class {ABC[c]} there?", Amount(p[c], slips)
            ),
            "Make every score positive with exp, then share out a total of 1 in proportion.",
            [
                f"p = exp({num(z[c])}) / ({' + '.join(f'exp({num(score)})' for score in z)})",
                f"≈ {num(np.exp(z[c]))} / ({added(np.exp(z))}) ≈ {num(p[c])}",
            ],
            link,
        ),
    ]
    given: list[Block] = [
        "Softmax regression has begun to learn from the rows below. These are its scores so far.",
        sheet(["Class", "Score z"], ABC, map(equation, W)),
    ]
    return Question(given, parts, table=table_of(X, **{"class": np.array(ABC)[y]}), label="class")


def softmax_update(rng: np.random.Generator) -> Question | None:
    (X, y, rate, W), c = _first_update(rng), int(rng.integers(3))
    if not W[c].all():
        return None
    n, names, thirds = len(y), ["w1", "w2", "b"], np.where(y == c, -2, 1)
    pulls, link = thirds[:, None] * with_ones(X), f"{OWN}&timeline=softmax&rate={rate:g}"
    halves = rate * ((y == c) - 0.5) @ with_ones(X) / n
    two = "That starts from p = 1/2, as for two classes."
    boxes = [
        Amount(w, {SUMMED: n * w, **({two: half} if half != w else {})}, name=name, slack=0.004)
        for name, w, half in zip(names, W[c], halves.round(6), strict=True)
    ]
    parts = [
        Part(
            Ask(
                "What is the mean cross-entropy at the start?",
                Amount(np.log(3), {SUMMED: n * np.log(3), two: np.log(2), BASE_TEN: np.log10(3)}),
            ),
            "With every score at 0, what probability does each class get?",
            [
                f"Each class has p = 1/3, so each loss, and their mean, is −ln(1/3) ≈ {num(np.log(3))}."
            ],
            f"{link}&step=0",
        ),
        Part(
            Ask(f"What are the weights of class {ABC[c]} after one update?", Amounts(boxes)),
            "Average (p − y) x over the rows, with x = 1 for the bias. Then step against that gradient.",
            [
                sheet(
                    ["Row", "p − y", "(p − y) x1", "(p − y) x2"],
                    range(1, n + 1),
                    *(
                        [f"{num(pull)}/3" if pull else "0" for pull in column]
                        for column in pulls.T[[2, 0, 1]]
                    ),
                ),
                *(
                    f"{name} = 0 − {rate:g} × {term(num(pull))} / (3 × {n}) = {num(w, 4)}"
                    for name, pull, w in zip(names, pulls.sum(axis=0), W[c], strict=True)
                ),
            ],
            f"{link}&step=1",
        ),
    ]
    given = (
        f"Softmax regression starts with every weight at 0, and takes steps of gradient descent at a rate "
        f"of {rate:g}. A row's cross-entropy is −ln of the p of its own class. A class's gradient is the "
        "mean of (p − y) x, where y is 1 for that class's rows and 0 for the others."
    )
    return Question([given], parts, table=table_of(X, **{"class": np.array(ABC)[y]}), label="class")


def tied_place(setup: Setup) -> Score:
    data, values = setup.data, setup.link.values
    assert data
    model = OneVsOneClassifier(base_model(values)).solve(data.Z, data.y)
    votes = count_votes(
        model.binary_scores([data.scaler.apply(query_row(data, values))]), len(data.classes)
    )
    tally = listing(f"{n:.0f} for {name}" for name, n in zip(data.classes, votes[0], strict=True))
    return Score(bool(is_tied(votes)[0]), f"The votes at the query are {tally}.")


KINDS = [
    Kind("rest", "One-vs-rest: the highest score", highest_score),
    Kind("votes", "One-vs-one: count the votes", count_the_votes),
    Kind("softmax", "From scores to probabilities", softmax_by_hand),
    Kind("update", "The first update of softmax", softmax_update),
]
CLAIMS = [
    Claim(
        "boosting-unchanged",
        "Like a forest, gradient boosting takes three classes with no change to its method.",
        False,
        "A boosted tree adds to one score, and each class needs a score of its own. So each round "
        "grows three trees, and a softmax joins them.",
        PAGE + "timeline=trees&data=blobs&step=2",
    ),
    Claim(
        "one-claim",
        "With one-vs-rest, each place is claimed by exactly one of the models.",
        False,
        "The models are trained apart. None claims the star here, and two claim each hatched place.",
        PAGE + "data=blobs&query=0,-0.2&step=3",
    ),
    Claim(
        "votes-tie",
        "With one-vs-one and three classes, the votes can end in a tie.",
        True,
        "Wins can go round in a circle. At the star, each class wins one of its two contests.",
        PAGE + "timeline=pairs&data=blobs&n=30&noise=0.6&seed=2&base=linear&query=-0.4,-1.9&step=3",
    ),
    Claim(
        "adds-to-one",
        "Softmax's probabilities add up to 1 even before training has converged.",
        True,
        "Each is a share of the same sum, whatever the weights. Step on, and watch the table's last row.",
        PAGE + "timeline=softmax&data=penguins&step=1",
    ),
]
CHALLENGE = Challenge(
    "find-a-tie",
    "Find a tie",
    "Move the query to a place where the votes of one-vs-one tie.",
    PAGE + "timeline=pairs&data=blobs&n=30&noise=0.6&seed=2&base=linear&query=1,1&step=2",
    ["query"],
    tied_place,
    "Each line decides one vote. Look where the three lines fail to meet at one point.",
)
TOPIC = Topic("multiclass", KINDS, CLAIMS, [CHALLENGE])
