"""Exercises on the kernel trick."""

import numpy as np

from algorithms import SVC
from algorithms.kernels import add_squared_radius, polynomial_kernel, polynomial_map, rbf_kernel
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.linear import is_neat, products, sheet, squares, table_of
from chalkstep.exercises.points import PLANE, added, in_link, places
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, num, point
from chalkstep.lessons.kernel_trick.bumps import UNSQUARED, in_turns
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, Pick
from chalkstep.lessons.kit.setup import Setup
from chalkstep.lessons.logistic_regression.quiz import NO_BIAS
from chalkstep.lessons.svm.model import FINE, line_of, solved

PAGE = "kernel-trick?"
OWN = PAGE + "data=own&scale=none"
RBF = "K(x, z) = exp(−γ |x − z|²)"
FEW_BUMPS = 12


def lift_the_rings(rng: np.random.Generator) -> Question | None:
    half = np.vstack([places(rng, 2, -2, 2), places(rng, 2, -4, 4)])
    X, y = np.vstack([half, -half]), np.tile([-1, -1, 1, 1], 2)
    lifted = add_squared_radius(X)
    heights = lifted[:4, 2]
    low, high = heights[:2].max(), heights[2:].min()
    if (
        high - low < 4
        or not is_neat(2 / (high - low), 3)
        or len(np.unique(X, axis=0)) < 8
        or len(set(heights)) < 4
    ):
        return None
    model = SVC(C=np.inf, kernel="linear", tol=FINE, max_iter=60).solve(lifted, y)
    if model.stop_ != "converged":
        return None
    slope, b = line_of(model)[2:].round(4)
    row, squared_sum = 2 + int(heights[2:].argmax()), "That squares x1 + x2. Square each, then add."
    boxes = [
        Amount(height, {squared_sum: x.sum() ** 2} if x.all() else {}, name=f"row {i + 1}", slack=0)
        for i, (x, height) in enumerate(zip(half, heights, strict=True))
    ]
    f = slope * heights[row] + b
    narrow = "That lets f rise by 1 across the margin. From −1 to 1 is a rise of 2."
    parts = [
        Part(
            Ask("To what heights do rows 1 to 4 rise?", Amounts(boxes)),
            "Put each row's features into x3. A square is never negative.",
            [sheet(["Row", "x1² + x2²", "x3"], "1234", [squares(x) for x in half], heights)],
            f"{OWN}&map=radius&step=1",
        ),
        Part(
            Ask(
                "The plane with the widest margin is level: f = w3 x3 + b. What are w3 and b?",
                Amounts([Amount(slope, {narrow: slope / 2}, name="w3"), Amount(b, name="b")]),
            ),
            "The highest row of the lower class has f = −1, and the lowest of the upper class has f = 1.",
            [
                f"The edges are at heights {num(low)} and {num(high)}, so w3 = 2 / ({num(high)} − {num(low)}) "
                f"= {num(slope)}, and b = −1 − {num(slope)} × {num(low)} = {num(b)}."
            ],
            f"{OWN}&map=radius&step=2",
        ),
        Part(
            Ask(f"What is f for row {row + 1}?", Amount(f, {NO_BIAS: f - b})),
            "Lift the row, then put its height into f.",
            [f"f = {products([slope], [heights[row]], b)} = {num(f)}"],
            f"{OWN}&map=radius&step=2",
        ),
    ]
    given = (
        "No line separates these classes, so each row is lifted to the height x3 = x1² + x2². Rows 5 "
        "to 8 mirror rows 1 to 4. A hard margin keeps y f ≥ 1 for every row."
    )
    return Question([given], parts, table=table_of(X, y=y), label="y", plane=PLANE)


def both_ways(rng: np.random.Generator) -> Question | None:
    pair = places(rng, 2, -3, 3)
    x, z = pair
    dot = x @ z
    if not pair.all() or not 2 <= abs(dot + 0.5) <= 8:
        return None
    images, link = polynomial_map(pair, 2), f"{OWN}&timeline=pair&kernel=poly"
    each, cubic = images.prod(axis=0).round(), polynomial_kernel(pair, pair, 3, 1, 1)[0, 1]
    names = ["1", "√2 x1", "√2 x2", "x1²", "√2 x1 x2", "x2²"]
    no_root = "That leaves out the √2."
    entries = [
        Amount(images[0, 1], {no_root: x[0]}, name=names[1]),
        Amount(images[0, 4], {no_root: x.prod()}, name=names[4]),
        Amount(images[0, 5], name=names[5]),
    ]
    unweighted = {
        "That leaves out the √2s, which double three of the products.": each
        @ [1, 0.5, 0.5, 1, 0.5, 1]
    }
    slips = {
        "That leaves out the + 1.": dot**3,
        "That adds the 1 after the power. Add it first.": dot**3 + 1,
    }
    worked = [
        f"√2 × {term(num(x[0]))}",
        f"√2 × {term(num(x[0]))} × {term(num(x[1]))}",
        f"{term(num(x[1]))}²",
    ]
    parts = [
        Part(
            Ask("What are these three features of φ(x)?", Amounts(entries)),
            "Put the coordinates of the point x into each feature.",
            [
                sheet(
                    ["Feature", "At x", "Value"],
                    [e.name for e in entries],
                    worked,
                    [e.value for e in entries],
                )
            ],
            f"{link}&degree=2&step=1",
        ),
        Part(
            Ask("What is φ(x)·φ(z)?", Amount(each.sum(), unweighted, slack=0.02)),
            "Map z too, multiply feature by feature, and add. √2 × √2 is 2.",
            [
                sheet(["Feature", "φ(x)", "φ(z)", "Product"], names, *images, each),
                f"{added(each)} = {num(each.sum())}, which is also (x·z + 1)² = ({num(dot)} + 1)².",
            ],
            f"{link}&degree=2&step=3",
        ),
        Part(
            Ask(
                "The kernel (x·z + 1)³ has a map of ten features. What is φ(x)·φ(z) with that map?",
                Amount(cubic, slips, slack=0),
            ),
            "There is no need to make the images: that is the trick.",
            [f"(x·z + 1)³ = ({products(x, z, 1)})³ = {num(cubic)}"],
            f"{link}&degree=3&step=4",
        ),
    ]
    given = f"The map φ turns a point (x1, x2) into the six features {', '.join(names)}."
    return Question([given], parts, table=table_of(pair, point=["x", "z"]), label="point")


def rbf_by_hand(rng: np.random.Generator) -> Question | None:
    pair, gammas = places(rng, 2, -3, 3), rng.choice([0.03, 0.1, 0.2, 0.5], 2, replace=False)
    squared = float(np.sum((pair[0] - pair[1]) ** 2))
    if not 0.2 < gammas.min() * squared < gammas.max() * squared < 3:
        return None
    parts = []
    for gamma, prompt in zip(gammas, ["What is K(x, z)", "What does K(x, z) become"], strict=True):
        K = rbf_kernel(pair, pair, gamma)[0, 1]
        slips = {
            UNSQUARED: np.exp(-gamma * np.sqrt(squared)),
            "That loses the minus sign in the power. K is never above 1.": 1 / K,
        }
        parts.append(
            Part(
                Ask(f"{prompt} with γ = {gamma:g}?", Amount(K, slips)),
                "Find the squared distance between the points first.",
                [
                    f"|x − z|² = {squares(pair[0] - pair[1])} = {num(squared)}",
                    f"K = exp(−{gamma:g} × {num(squared)}) ≈ {num(K)}",
                ],
                f"{OWN}&timeline=pair&kernel=rbf&gamma={gamma:g}&step=4",
            )
        )
    given = f"The RBF kernel is {RBF}."
    return Question([given], parts, table=table_of(pair, point=["x", "z"]), label="point")


def add_the_bumps(rng: np.random.Generator) -> Question | None:
    spots, gamma = places(rng, 4, 0, 3), rng.choice([0.2, 0.5])
    X, query, y = spots[:3], spots[3], rng.permutation([-1, 1, rng.choice([-1, 1])])
    K = rbf_kernel(query[None], X, gamma)[0]
    if K.min() < 0.05:
        return None
    model = SVC(C=3, gamma=gamma, tol=FINE).fit(X, y)
    f, b = model.decision_function([query])[0], model.intercept_[0]
    if len(model.support_) < 3 or min(abs(f), abs(b)) < 0.1:
        return None
    betas, order = model.dual_coef_[0, np.argsort(model.support_)], model.support_[in_turns(model)]
    link, row = (
        f"{OWN}&timeline=bumps&x=x1&y=x2&gamma={gamma:g}&C=3&query={in_link(query)}",
        order[0],
    )
    slips = {
        NO_BIAS: f - b,
        "That leaves out each row's y, which turns a bump down.": np.abs(betas) @ K + b,
    }
    gaps = [squares(query - x) for x in X]
    parts = [
        Part(
            Ask(
                f"What is K between row {row + 1} and the query?",
                Amount(K[row], {UNSQUARED: np.exp(-gamma * np.linalg.norm(query - X[row]))}),
            ),
            "Find their squared distance, and put it into the kernel.",
            [f"K = exp(−{gamma:g} × ({gaps[row]})) ≈ {num(K[row])}"],
            f"{link}&step=1",
        ),
        Part(
            Ask("What is f at the query?", Amount(f, slips, slack=0.006)),
            "Each row adds α × y × K. Do not forget b.",
            [
                sheet(["Row", "|x − z|²", "K", "αy", "αy K"], "123", gaps, K, betas, betas * K),
                f"f = {added([*(betas * K), b])} ≈ {num(f)}",
            ],
            f"{link}&step=last",
        ),
        Part(
            Ask(
                "Which class does the query get?",
                Pick(["y = −1", "y = 1"], ["y = 1" if f > 0 else "y = −1"]),
            ),
            "Only the sign of f matters.",
            [f"f is {'above' if f > 0 else 'below'} 0."],
            f"{link}&step=last",
        ),
    ]
    given = (
        f"A machine has these support vectors, the bias b = {num(b)} and the kernel {RBF}, with γ = {gamma:g}. "
        f"Its score is f(x) = Σ α y K(row, x) + b. The query is {point(query)}."
    )
    return Question([given], parts, table=table_of(X, y=y, α=np.abs(betas).round(3)), label="y")


def few_bumps(setup: Setup) -> Score:
    data = setup.data
    assert data
    model = solved(data, setup.link.values, kernel="rbf")
    wrong, bumps = int(np.sum(model.predict(data.Z) != data.y)), len(model.support_)
    return Score(
        not wrong and bumps <= FEW_BUMPS,
        f"{count(bumps, 'bump')}, with {count(wrong, 'row')} wrong.",
    )


KINDS = [
    Kind("lift", "Lift the rings", lift_the_rings),
    Kind("both-ways", "A polynomial kernel, both ways", both_ways),
    Kind("rbf", "The RBF kernel", rbf_by_hand),
    Kind("bumps", "Add up the bumps", add_the_bumps),
]
CLAIMS = [
    Claim(
        "any-third-feature",
        "Whichever third feature is made from the first two, a plane can then part one ring from another.",
        False,
        "It depends on the feature. With x₁² × x₂², both rings touch the floor at the axes, and no "
        "plane parts them. Now choose x₁² + x₂².",
        PAGE + "data=circles&map=product&step=2",
    ),
    Claim(
        "finite-map",
        "A kernel can be worked out only if its map has a finite number of features.",
        False,
        "The RBF kernel's map never ends, and the table's sum falls short of it. Yet one line of "
        "arithmetic gives the kernel's 0.7788.",
        PAGE + "timeline=pair&data=circles&kernel=rbf&gamma=0.5&terms=2&pair=1,1;1.5,0.5&step=last",
    ),
    Claim(
        "same-number",
        "The polynomial kernel gives exactly the dot product of the mapped points, with no approximation.",
        True,
        "For (1, 2) and (2, 1), the six products add up to 25, and (4 + 1)² is 25 too.",
        PAGE + "timeline=pair&data=circles&kernel=poly&degree=2&pair=1,2;2,1&step=last",
    ),
    Claim(
        "flat-cut",
        "A flat cut among the lifted rows can be a closed curve among the original features.",
        True,
        "The plane meets the lifted bowl in a loop, which falls to the floor as a circle between the rings.",
        PAGE + "data=circles&map=radius&step=last",
    ),
]
CHALLENGE = Challenge(
    "few-bumps",
    "Few bumps, no mistakes",
    f"Get every row of the moons right with {FEW_BUMPS} support vectors or fewer.",
    PAGE + "timeline=bumps&data=moons&n=100&noise=0.1&gamma=10&C=1&step=last",
    ["gamma", "C"],
    few_bumps,
    "Narrow bumps reach few rows, and a small C lets many rows into the margin.",
)
TOPIC = Topic("kernel-trick", KINDS, CLAIMS, [CHALLENGE])
