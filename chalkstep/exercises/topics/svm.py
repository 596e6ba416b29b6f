"""Exercises on support vector machines."""

import numpy as np

from algorithms import SVC
from algorithms.smo import (
    half_width,
    line_margins,
    line_through,
    primal_objective,
    slacks,
)
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.linear import (
    SVM_OWN,
    equation,
    is_neat,
    products,
    sheet,
    squares,
    table_of,
    weight_boxes,
)
from chalkstep.exercises.points import PLANE, added, in_link, places, row_options
from chalkstep.exercises.smo import smo_by_hand
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, listing, num, percent, point
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, DataRow, PickAll
from chalkstep.lessons.kit.setup import Setup
from chalkstep.lessons.svm.model import FINE, line_of, solved
from chalkstep.lessons.svm.quiz import FROM_THE_LINE, FULL_WIDTH, NO_ROOT
from chalkstep.lessons.svm.your_line import facing_line

GRID = np.argwhere(np.ones((8, 8))).astype(float)
NORMALS = np.array([(1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1)])
NEARLY = 0.95


def widest_margin(rng: np.random.Generator) -> Question | None:
    normal, sign = rng.choice(NORMALS), rng.choice([-1, 1])
    level, along = GRID @ normal, GRID @ [normal[1], -normal[0]]
    lone = rng.integers(len(GRID))
    edge = level[lone] + rng.choice([4, 5, 8])
    # The other edge has a row to each side of the lone one, so that all three hold the margin.
    pools = [
        (level == edge) & (along < along[lone]),
        (level == edge) & (along > along[lone]),
        level > edge,
        level < level[lone],
        level < level[lone],
    ]
    if not all(pool.any() for pool in pools):
        return None
    rows = rng.permutation([lone, *(rng.choice(np.flatnonzero(pool)) for pool in pools)])
    if len(set(rows)) < len(rows):
        return None
    X, y = GRID[rows], np.where(level[rows] >= edge, sign, -sign)
    model = SVC(C=np.inf, kernel="linear", tol=FINE).fit(X, y)
    weights, support = line_of(model).round(4), np.sort(model.support_)
    w, names = weights[:2], row_options(range(len(X)))
    width, reach = half_width(float(w @ w)), y * (X @ w + weights[2])
    same, other = (support[y[support] == side] for side in (sign, -sign))
    nearest = same[np.linalg.norm(X[same] - X[other], axis=1).argmin()]
    two = "Those two do not face each other squarely, so they cannot hold the margin alone."
    link = f"{SVM_OWN}&margin=hard"
    high, low = level[rows[same[0]]], level[rows[other[0]]]
    level_words = equation(np.append(normal, 0))
    parts = [
        Part(
            Ask(
                "Which rows are the support vectors?",
                PickAll(
                    names, [[names[i] for i in support]], {two: [names[nearest], names[other[0]]]}
                ),
            ),
            "Plot the rows. Slide two parallel rulers apart between the classes, turning them for more room.",
            [
                f"The widest gap has one edge through {listing(names[i] for i in same)}, and the other "
                f"through {names[other[0]]}, which faces a place between those two. Turning the edges "
                "either way would narrow it."
            ],
            f"{link}&step=2",
        ),
        Part(
            Ask("What are w and b?", weight_boxes(weights)),
            "w is at right angles to the edges. Scale it, and choose b, so that f = y on each edge.",
            [
                f"The edges are {level_words} = {num(high)}, where f = {num(sign)}, and "
                f"{level_words} = {num(low)}, where f = {num(-sign)}.",
                f"So w = {num(2 * sign)} / ({num(high)} − {term(num(low))}) × {point(normal)} = {point(w)}, "
                f"and {names[other[0]]} gives b = y − w·x = {num(-sign)} − {term(num(X[other[0]] @ w))} = "
                f"{num(weights[2])}.",
                sheet(["Row", "y f(x)"], range(1, len(X) + 1), reach),
            ],
            f"{link}&step=0",
        ),
        Part(
            Ask(
                "How far does the margin reach to each side of the line?",
                Amount(width, {FULL_WIDTH: 2 * width, NO_ROOT: width**2}),
            ),
            "The half-width depends only on the length of w.",
            [f"1 / |w| = 1 / √({squares(w)}) ≈ {num(width)}"],
            f"{link}&step=1",
        ),
    ]
    given = (
        "Find the hard margin of these rows: the f(x) = w1 x1 + w2 x2 + b with the shortest w that "
        "keeps y f(x) ≥ 1 for every row."
    )
    return Question([given], parts, table=table_of(X, y=y), label="y", plane=PLANE)


def measure_a_line(rng: np.random.Generator) -> Question | None:
    X, start = places(rng, 6, 0, 7), rng.integers(2, 6, 2)
    ends = np.array(
        [start, start + rng.choice([(1, 2), (2, 1), (2, -1), (1, -1), (4, 3), (3, -4)])], float
    )
    y = np.sign((X - start) @ line_through(*ends)[0])
    if not y.all() or abs(y.sum()) > 2:
        return None
    y = rng.choice([-1, 1]) * y.astype(int)
    w, b = facing_line(X, y, ends)
    margins, f, length = line_margins(X, y, w, b), X @ w + b, float(np.linalg.norm(w))
    nearest = np.flatnonzero(np.isclose(margins, margins.min()))
    least, link = margins.min(), f"{SVM_OWN}&timeline=line&line={in_link(ends)}&step=1"
    lowest = "That row has the lowest f, and is far on the negative side. Compare y f, not f."
    slips = {
        "That is y f(x). Divide it by |w| to get a distance.": least * length,
        NO_ROOT: least / length,
    }
    parts = [
        Part(
            Ask(
                "Which row is nearest to the line?",
                DataRow((nearest + 1).tolist(), {lowest: int(f.argmin()) + 1}),
            ),
            "A row's distance from the line is in proportion to y f(x).",
            [
                sheet(
                    ["Row", "w·x + b", "f", "y f"],
                    range(1, 7),
                    [products(w, x, b) for x in X],
                    f,
                    y * f,
                ),
                f"The least y f is {num(least * length)}, at {listing(f'row {i + 1}' for i in nearest)}.",
            ],
            link,
        ),
        Part(
            Ask("How far is that row from the line?", Amount(least, slips)),
            "f changes by |w| for each unit that you walk straight away from the line.",
            [f"y f(x) / |w| = {num(least * length)} / √({squares(w)}) ≈ {num(least)}"],
            link,
        ),
    ]
    given = f"The line f(x) = {equation(np.append(w, b))} = 0 separates these rows, with f above 0 for y = 1."
    return Question([given], parts, table=table_of(X, y=y), label="y", plane=PLANE)


def cost_of_slack(rng: np.random.Generator) -> Question | None:
    X, C = places(rng, 6, 0, 5), rng.choice([0.1, 0.3, 3])
    y = np.where(np.argsort(np.argsort(X @ rng.choice(NORMALS) + rng.normal(0, 2.5, 6))) < 3, -1, 1)
    model = SVC(C=C, kernel="linear", tol=FINE, max_iter=12).solve(X, y)
    if model.stop_ != "converged" or not is_neat(weights := line_of(model)):
        return None
    w, b = weights[:2].round(2), weights[2].round(2)
    f = (X @ w + b).round(6)
    slack = slacks(y, f)
    inside, wrong = np.flatnonzero((slack > 0) & (slack < 1)), np.flatnonzero(slack > 1)
    if not (len(inside) and len(wrong) and w.all() and w @ w > 0.1 * C):
        return None
    boxes = [
        Amount(slack[i], {FROM_THE_LINE: abs(f[i])}, name=f"row {i + 1}")
        for i in sorted([inside[0], wrong[0]])
    ]
    cost, half = primal_objective(y, f, float(w @ w), C), w @ w / 2
    slips = {
        "That leaves out the ½ before |w|².": cost + half,
        "That leaves out C, which multiplies the slack.": half + slack.sum(),
        "That counts only the rows on the wrong side. Rows inside the margin have slack too.": half
        + C * slack[wrong].sum(),
    }
    link = f"{SVM_OWN}&margin=soft&C={C:g}&step=3"
    columns = range(1, 7), [products(w, x, b) for x in X], f, y * f, slack
    parts = [
        Part(
            Ask(f"What is the slack ξ of {listing(box.name for box in boxes)}?", Amounts(boxes)),
            "Slack is how far y f(x) falls short of 1. It is never negative.",
            [sheet(["Row", "w·x + b", "f", "y f", "ξ = max(0, 1 − y f)"], *columns)],
            link,
        ),
        Part(
            Ask("What is the cost ½ |w|² + C Σ ξ?", Amount(cost, slips)),
            "Find the slack of every row first, including those on the right side of the line.",
            [f"½ × ({squares(w)}) + {C:g} × ({added(slack[slack > 0])}) = {num(cost, 5)}"],
            link,
        ),
    ]
    given = (
        f"With C = {C:g}, the soft margin of these rows has f(x) = {equation(np.append(w, b))}. Each row "
        "keeps y f(x) ≥ 1 − ξ, with the least slack ξ ≥ 0 that it can."
    )
    return Question([given], parts, table=table_of(X, y=y), label="y", plane=PLANE)


def nearly_the_widest(setup: Setup) -> Score:
    data, ends = setup.data, np.array(setup.link.values["line"])
    assert data
    if len(np.unique(ends, axis=0)) < 2:
        return Score(False, "A line needs two different points.")
    y = 2.0 * data.y - 1
    margins = line_margins(data.Z, y, *facing_line(data.Z, y, data.scaler.apply(ends)))
    if wrong := int(np.sum(margins < -1e-9)):
        return Score(False, f"Your line leaves {count(wrong, 'row')} on the wrong side.")
    share = margins.min() / half_width(solved(data, {"C": np.inf}).squared_norms_[0])
    return Score(bool(round(share, 3) >= NEARLY), f"Your margin is {percent(share)} of the widest.")


KINDS = [
    Kind("line", "The margin of a line", measure_a_line),
    Kind("widest", "Find the widest margin", widest_margin),
    Kind("slack", "Slack and its cost", cost_of_slack),
    Kind("smo", "SMO to the end", smo_by_hand, whole_run=True),
]
CLAIMS = [
    Claim(
        "two-vectors",
        "A hard margin rests on exactly two support vectors, one from each class.",
        False,
        "Two is only the fewest. Here four rows touch the margin, and no two of them could hold it alone.",
        "svm?data=maximal-margin&margin=hard&step=last",
    ),
    Claim(
        "larger-c",
        "In the cost ½ |w|² + C Σ ξ, raising C lets more rows violate the margin.",
        False,
        "C is the price of slack, so raising it buys less. Slide to the right, and the violations "
        "fall. Some books use C for a budget of slack, which runs the other way.",
        "svm?timeline=C&data=two-blobs&step=2",
    ),
    Claim(
        "slack-is-error",
        "A row with slack is a row that the machine gets wrong.",
        False,
        "A slack below 1 leaves a row inside the margin, but on its own side of the line. Compare the "
        "two counts in the caption.",
        "svm?data=two-blobs&margin=soft&C=1&step=last",
    ),
    Claim(
        "idle-rows",
        "Moving a row that stays outside the margin, on its own class's side, leaves the line as it was.",
        True,
        "Its α is 0, so it has no part in w. Row 4 has been moved from (1, 4), and the line is as it was.",
        "svm?data=maximal-margin&margin=hard&moved=3,1,3&step=last",
    ),
    Claim(
        "no-hard-margin",
        "Some tables have no hard margin at all.",
        True,
        "These classes overlap, so no line keeps every row on its own side. A soft margin still exists.",
        "svm?data=two-blobs&margin=hard",
    ),
    Claim(
        "dual-rises",
        "No step of SMO lowers the dual objective.",
        True,
        "Each pair moves to the best place that it can reach. The dual's curve only climbs, though "
        "the primal's goes up as well as down.",
        "svm?timeline=smo&data=two-blobs&C=1&step=last",
    ),
]
CHALLENGE = Challenge(
    "by-eye",
    "The widest street, by eye",
    f"Drag your line until its margin is at least {NEARLY:.0%} of the widest possible.",
    "svm?timeline=line&data=two-blobs&n=20&noise=0.15&seed=3&line=-2,0;2,0&step=1",
    ["line"],
    nearly_the_widest,
    "At the best line, the margin touches rows of both classes, and no turn frees it.",
)
TOPIC = Topic("svm", KINDS, CLAIMS, [CHALLENGE])
