"""Exercises on k-nearest neighbours."""

from typing import Any

import numpy as np
import pandas as pd

from algorithms import KNeighborsClassifier, KNeighborsRegressor
from algorithms.base import Floats, Ints
from algorithms.distances import minkowski
from algorithms.knn import tally
from algorithms.scaling import Scaler
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.points import row_options, rows_in_words
from chalkstep.exercises.slips import SQUARED
from chalkstep.exercises.spacing import apart
from chalkstep.figures.distance import minkowski_terms
from chalkstep.figures.panels import Row, Table, formula
from chalkstep.figures.text import listing, num, point
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, Pick, PickAll
from chalkstep.lessons.kit.setup import Setup
from chalkstep.lessons.knn.model import Model
from chalkstep.lessons.knn.one_point import vote_for

CLASSES = np.array(["A", "B", "C"])
MEASURE, SORT, TAKE, ANSWER = range(4)
BY_DISTANCE = "That weights by the distance. Nearer rows count for more: use 1 / distance."
BY_SQUARE = "That weights by 1 / distance². Take the square root first."


def _link(query: Ints, step: int, settings: str, scale: str = "none") -> str:
    place = ",".join(map(str, query))
    return f"knn?timeline=point&data=own&scale={scale}&query={place}&{settings}&step={step}"


def _steps(model: Model, query: Any) -> list[Any]:
    return list(model.query_steps(query))


def _nearest(distances: Floats) -> list[str]:
    return row_options(np.flatnonzero(distances < distances.min() + 1e-9))


def _distances_worked(
    query: Floats | Ints, X: Floats | Ints, distances: Floats, title: str = ""
) -> Table:
    """Euclidean."""
    rows = [
        Row([str(i + 1), f"√({' + '.join(f'{num(gap)}²' for gap in gaps)})", num(distances[i])])
        for i, gaps in enumerate(np.abs(X - query))
    ]
    return Table(["Row", "Gaps, squared and added", "Distance"], rows, title=title)


def three_distances(rng: np.random.Generator) -> Question | None:
    X, query = rng.integers(0, 10, (3, 3)), rng.integers(2, 8, 3)
    gaps = X - query
    if abs(gaps).sum(axis=1).argmin() == (gaps**2).sum(axis=1).argmin():
        return None
    city, straight, cubic = (
        minkowski(query[None].astype(float), X.astype(float), p)[0] for p in (1, 2, 3)
    )
    if np.count_nonzero(gaps, axis=1).min() < 2 or set(_nearest(city)) & set(_nearest(straight)):
        return None
    cubes = float(np.sum(np.abs(gaps[2]) ** 3))
    if not apart(city[1], abs(gaps[1].sum()), straight[1]) or not apart(cubic[2], cubes**0.5):
        return None

    def part(name: str, row: int, p: int, answer: Amount, hint: str) -> Part:
        metric = {1: "manhattan", 2: "euclidean", 3: "minkowski&p=3"}[p]
        return Part(
            Ask(f"What is the {name} from the query to row {row + 1}?", answer),
            hint,
            [
                formula(
                    f"d = {minkowski_terms(query.astype(float), X[row].astype(float), p)} = {answer.text}"
                )
            ],
            _link(query, MEASURE, f"use=all&k=1&metric={metric}"),
        )

    cancelled = "The gaps have cancelled one another. Drop each one's sign before adding."
    signs = {cancelled: abs(gaps[1].sum()), "That is the Euclidean distance.": straight[1]}
    roots = {
        "That is the sum of the cubes. Take its cube root.": cubes,
        "That takes a square root. With p = 3 it is a cube root.": cubes**0.5,
    }
    slips = {SQUARED: straight[0] ** 2, "That is the Manhattan distance.": city[0]}
    sums = [
        f"Row {i + 1}: {' + '.join(map(str, row))} = {num(city[i])}."
        for i, row in enumerate(np.abs(gaps))
    ]
    other = {"That row is nearest by Euclidean distance.": _nearest(straight)[0]}
    parts = [
        part("Euclidean distance", 0, 2, Amount(straight[0], slips),
             "Square the gap in each feature, add, and take the square root."),
        part("Manhattan distance", 1, 1, Amount(city[1], signs),
             "Add the sizes of the gaps, whatever their signs."),
        part("Minkowski distance, with p = 3,", 2, 3, Amount(cubic[2], roots),
             "Raise the size of each gap to the power p, add, and take the p-th root."),
        Part(
            Ask("Which row is nearest by Manhattan distance?",
                Pick(row_options(range(3)), _nearest(city), other)),
            "Work out all three Manhattan distances, and take the smallest.",
            [" ".join(sums)],
            _link(query, SORT, "use=all&k=1&metric=manhattan"),
        ),
    ]  # fmt: skip
    table = pd.DataFrame(X, columns=["x1", "x2", "x3"]).assign(**{"class": CLASSES})
    given = f"The query is {point(query)}. The features are not scaled."
    return Question([given], parts, table=table, label="class")


def hold_a_vote(rng: np.random.Generator) -> Question | None:
    cells = rng.choice(81, 9, replace=False)
    places = np.column_stack(np.divmod(cells, 9)) + 1
    query, X, y, k = places[0], places[1:], rng.integers(0, 3, 8), int(rng.choice([3, 4, 5]))
    squares = np.sort(((X - query) ** 2).sum(axis=1))
    if abs(query - 5).max() > 2 or squares[k - 1] == squares[k] or len(set(y)) < 3:
        return None
    steps = _steps(KNeighborsClassifier(k, weights="distance").fit(X, y), query)
    distances, near, weights = steps[MEASURE].distances, steps[TAKE].nearest, steps[ANSWER].weights
    plain, weighed, far, squared = (
        tally(y[near], each, 3)[:, -1] for each in (np.ones(k), weights, 1 / weights, weights**2)
    )
    winner = steps[ANSWER].prediction
    if plain.max() == k or not apart(*np.sort(weighed)[1:]):
        return None
    if not apart(weighed[winner], far[winner], squared[winner]):
        return None
    leaders, present = CLASSES[plain == plain.max()].tolist(), np.flatnonzero(plain)
    counted = listing([f"{num(plain[c])} for {CLASSES[c]}" for c in present])
    tie = f" That is a tie, so {' or '.join(leaders)} will do." * (len(leaders) > 1)
    sums = [
        f"{CLASSES[c]}: {' + '.join(f'1/{num(d)}' for d in distances[near][y[near] == c])}"
        f" = {num(weighed[c])}."
        for c in present
    ]
    weighted = _link(query, ANSWER, f"k={k}&weights=distance")
    slips = {BY_DISTANCE: far[winner], BY_SQUARE: squared[winner]}
    parts = [
        Part(
            Ask(f"Which {k} rows are nearest?", PickAll(row_options(range(8)), [row_options(sorted(near))])),
            "Squared distances sort the rows in the same order, so you need no square roots yet.",
            [_distances_worked(query, X, distances)],
            _link(query, TAKE, f"k={k}"),
        ),
        Part(
            Ask("Which class wins their plain vote? If some tie, give any of those.",
                Pick(CLASSES.tolist(), leaders)),
            "Each neighbour has one vote. The most votes wins, even without a majority.",
            [f"The votes of {rows_in_words(sorted(near))} are {counted}.{tie}"],
            _link(query, ANSWER, f"k={k}"),
        ),
        Part(
            Ask("Now each of them votes with weight 1 / distance. Which class wins?",
                Pick(CLASSES.tolist(), [str(CLASSES[winner])])),
            "For each class, add 1 / distance over its rows among the neighbours.",
            [" ".join(sums)],
            weighted,
            tells_next=True,
        ),
        Part(
            Ask("What do the winner's weights add up to?", Amount(weighed[winner], slips)),
            "Add 1 / distance over the winning class's neighbours. Do not divide by anything more.",
            [sums[present.tolist().index(winner)]],
            weighted,
        ),
    ]  # fmt: skip
    table = pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "class": CLASSES[y]})
    given = f"Classify the query {point(query)} with k = {k}, by Euclidean distance, unscaled."
    return Question([given], parts, table=table, label="class", plane=("x1", "x2"))


def predict_a_number(rng: np.random.Generator) -> Question | None:
    query, *others = rng.choice(np.arange(1, 16), 7, replace=False)
    x, y = np.sort(others), rng.choice(np.arange(10, 41), 6, replace=False)
    gaps = np.sort(abs(x - query))
    if gaps[2] == gaps[3] or gaps[2] > 5:
        return None
    plain, weighted = (
        _steps(KNeighborsRegressor(3, weights=weights).fit(x[:, None], y), [query])
        for weights in ("uniform", "distance")
    )
    near, mean, blend = plain[TAKE].nearest, plain[ANSWER].prediction, weighted[ANSWER].prediction
    d, prices = abs(x[near] - query), y[near]
    total, by_distance = (prices / d).sum(), np.average(prices, weights=d)
    if not apart(mean, blend, total / 3, by_distance, gap=0.3) or not apart(
        mean, y.mean(), gap=0.3
    ):
        return None
    chosen = f"The nearest are {rows_in_words(near)}, at distances {listing(map(str, d))}."
    top = " + ".join(f"{price}/{gap}" for price, gap in zip(prices, d, strict=True))
    bottom = " + ".join(f"1/{gap}" for gap in d)
    by_k = "That divides by k. Divide by the sum of the weights."
    parts = [
        Part(
            Ask("What price does the plain mean predict?",
                Amount(mean, {"That is the mean of all the rows. Use only the 3 nearest.": y.mean()})),
            "Find the three rows whose size is nearest, and average their prices.",
            [chosen, formula(rf"\hat{{y}} = \frac{{{' + '.join(map(str, prices))}}}{{3}} = {num(mean)}")],
            _link(np.array([query]), ANSWER, "k=3"),
        ),
        Part(
            Ask("What price is predicted if each neighbour has weight 1 / distance?",
                Amount(blend, {by_k: total / 3, BY_DISTANCE: by_distance}, slack=0.03)),
            "Add weight × price over the neighbours, and divide by the sum of the weights.",
            [formula(rf"\hat{{y}} = \frac{{{top}}}{{{bottom}}} = {num(blend)}")],
            _link(np.array([query]), ANSWER, "k=3&weights=distance"),
        ),
    ]  # fmt: skip
    given = f"Predict the price at size {query} from its k = 3 nearest rows. Size is not scaled."
    return Question([given], parts, table=pd.DataFrame({"size": x, "price": y}), label="price")


def scale_first(rng: np.random.Generator) -> Question | None:
    tenths = np.column_stack([rng.permutation([0, 10, *rng.integers(1, 10, 2)]) for _ in "xy"])
    low, step = np.array([rng.integers(18, 30), 100 * rng.integers(10, 20)]), np.array([2, 100])
    X, query = low + step * tenths, low + step * rng.integers(1, 10, 2)
    scaler = Scaler.learn(X, "minmax")
    Z, z = scaler.apply(X), scaler.apply(query)
    raw, scaled = (
        minkowski(query[None].astype(float), X.astype(float), 2)[0],
        minkowski(z[None], Z, 2)[0],
    )
    before, after = _nearest(raw), _nearest(scaled)
    if set(before) & set(after) or not apart(*np.sort(raw)[:2], gap=1):
        return None
    forgot = "That divides by the greatest value. Subtract the least, and divide by the range."
    boxes = [
        Amount(z[j], {forgot: query[j] / X[:, j].max()}, name=name)
        for j, name in enumerate(["age", "pay"])
    ]
    if not all(apart(box.value, *box.slips.values()) for box in boxes):
        return None
    lines = [
        f"{box.name}: ({query[j]} − {low[j]}) / ({X[:, j].max()} − {low[j]}) = {box.text}."
        for j, box in enumerate(boxes)
    ]
    unscaled = {"That row is nearest before scaling, when pay drowns age.": before[0]}
    parts = [
        Part(
            Ask("Unscaled, which row is nearest?", Pick(row_options(range(4)), before)),
            "Compare the sizes of the gaps. One feature's are far larger than the other's.",
            [_distances_worked(query, X, raw)],
            _link(query, SORT, "k=1"),
        ),
        Part(
            Ask("Scale each feature so that the four rows run from 0 to 1. What does the query become?",
                Amounts(boxes)),
            "Subtract the column's least value, and divide by its range.",
            [" ".join(lines)],
            _link(query, MEASURE, "k=1", "minmax"),
        ),
        Part(
            Ask("After that scaling, which row is nearest?", Pick(row_options(range(4)), after, unscaled)),
            "Scale the four rows in the same way as the query, and measure again.",
            [f"The rows become {listing(map(point, Z))}.", _distances_worked(z, Z, scaled)],
            _link(query, SORT, "k=1", "minmax"),
        ),
    ]  # fmt: skip
    table = pd.DataFrame({"age": X[:, 0], "pay": X[:, 1], "class": rng.permutation(list("AABB"))})
    given = f"The query has age {query[0]} and pay {query[1]}. Use Euclidean distance."
    return Question([given], parts, table=table, label="class")


def _without_a_majority(setup: Setup) -> Score:
    assert setup.data
    vote = vote_for(setup.data, setup.link.values)
    first, *others = (votes := vote.votes()).values()
    counted = listing([f"{num(n)} for {setup.data.classes[c]}" for c, n in votes.items()])
    return Score(bool(2 * first < vote.k and first > others[0]), f"The votes are {counted}.")


KINDS = [
    Kind("distances", "Three kinds of distance", three_distances),
    Kind("vote", "Find the neighbours and vote", hold_a_vote),
    Kind("mean", "Predict a number", predict_a_number),
    Kind("scaling", "Scale, then measure", scale_first),
]
CLAIMS = [
    Claim(
        "k-groups", "With k = 1, the plane is given to one class; with k = 3, to three.", False,
        "k counts neighbours, not groups. At k = 1 all three species have regions; slide to the "
        "far end, where every row is a neighbour, and one species takes all.",
        "knn?data=penguins&step=0",
    ),
    Claim(
        "odd-k", "With an odd k, a plain vote never ends in a tie.", False,
        "That holds only for two classes. Here k = 3, and three classes get one vote each.",
        "knn?timeline=point&data=blobs&n=30&noise=0.1&test=0&k=3&query=0.1,-0.3&step=last",
    ),
    Claim(
        "best-k", "The k with the fewest training errors is the one to use.", False,
        "At k = 1 each training row is its own neighbour, so none is wrong. The test curve shows "
        "that a larger k does better on new rows.",
        "knn?data=moons&noise=0.35&step=0",
    ),
    Claim(
        "units", "Which rows are a query's neighbours depends on the units of the features.", True,
        "In grams, body mass drowns bill length, and this bird is called a Gentoo. Under Data, set "
        "Scaling to Standardise, and it is an Adelie.",
        "knn?timeline=point&data=penguins&x=bill_length_mm&y=body_mass_g&scale=none"
        "&query=38,4900&step=last",
    ),
    Claim(
        "plurality", "To win the vote, a class needs only more neighbours than any other, not more than half.",
        True,
        "The most votes is enough. Here the winner has 3 of 7, against 2 and 2.",
        "knn?timeline=point&data=blobs&n=60&noise=0.4&test=0&k=7&query=0.3,-0.2&step=last",
    ),
    Claim(
        "bounded", "A prediction of a number never exceeds the largest value in the training rows.", True,
        "It is a mean of training values. This query lies far beyond the rising wave, and still "
        "gets the mean of the last five rows.",
        "knn?timeline=point&data=wave&n=60&query=20&step=last",
    ),
]  # fmt: skip
CHALLENGES = [
    Challenge(
        "no-majority", "Win without a majority",
        "Move the query to where one class wins outright with fewer than half of the 9 votes.",
        "knn?timeline=point&data=blobs&n=90&noise=0.3&test=0&k=9&query=-1.5,0&step=last",
        ["query"], _without_a_majority,
        "With two classes among the neighbours it cannot be done. Look for where all three meet.",
    )
]  # fmt: skip
TOPIC = Topic("knn", KINDS, CLAIMS, CHALLENGES)
