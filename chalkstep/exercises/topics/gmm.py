"""Exercises on Gaussian mixtures."""

from itertools import islice
from typing import Any

import numpy as np

from algorithms import GaussianMixture
from algorithms.gmm import count_parameters, information_criterion, log_joint
from chalkstep.exercises.clustering import about_points, line_points, own_link
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.points import in_link, places
from chalkstep.exercises.slips import telling
from chalkstep.figures.panels import Row, Table, formula
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, fixed, num
from chalkstep.lessons.gmm.choose import SHAPES
from chalkstep.lessons.gmm.model import COVARIANCE, mixture_steps
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, Pick
from chalkstep.lessons.kit.setup import Setup


def e_step(rng: np.random.Generator) -> Question | None:
    X = line_points(rng, 5, 10)
    if np.diff(np.sort(X[:, 0])).max() > 2:  # A wide gap leaves no point in doubt.
        return None
    step: Any = next(islice(GaussianMixture(2, random_state=0).steps(X), 1, None))
    weights, means, variances = step.weights, step.means[:, 0], step.covariances.ravel()
    row = int(step.responsibilities.max(axis=1).argmin())
    x, r = X[row, 0], step.responsibilities[row, 0]
    if weights.min() < 0.3 or not 0.03 < r < 0.97:
        return None
    joint = np.exp(log_joint(X[[row]], step))[0]
    N, p = joint / weights, joint.sum()
    squared_again = (
        np.exp(-((x - means) ** 2) / (2 * variances**2)) / np.sqrt(2 * np.pi) / variances
    )
    twice = "That squares the variance. The table gives σ² already."
    boxes = [
        Amount(
            N[c],
            {twice: squared_again[c]} if abs(variances[c] - 1) > 0.1 else {},
            name=f"N{'₁₂'[c]}",
        )
        for c in range(2)
    ]
    densities = [
        rf"N_{c + 1} = \frac{{e^{{-({num(x)} - {num(means[c], 4)})^2 / (2 \times {v})}}}}"
        rf"{{\sqrt{{6.2832 \times {v}}}}} = {num(N[c], 4)}"
        for c, v in enumerate(num(variance, 4) for variance in variances)
    ]
    products = [rf"{num(weights[c])} \times {num(N[c], 4)}" for c in range(2)]
    link = own_link("gmm", timeline="curves", init="kmeans", k=2, start=0, point=num(x), step=1)
    unweighted = "That leaves out the weights. Multiply each density by its π."
    parts = [
        Part(
            Ask(f"What is each component's density at row {row + 1}?", Amounts(boxes)),
            "Put the row's x into the formula, with each component's own mean and variance.",
            [formula(*densities)],
            link,
        ),
        Part(
            Ask(
                f"With N₁ = {num(N[0], 4)} and N₂ = {num(N[1], 4)}, what is the mixture's density p(x)?",
                Amount(p, {unweighted: N.sum()}),
            ),
            "It is a weighted sum of the components' densities.",
            [formula(f"p(x) = {' + '.join(products)} = {num(p, 4)}")],
            link,
            on_paper="What is the mixture's density p(x) there?",
        ),
        Part(
            Ask(
                f"What is component 1's responsibility for row {row + 1}?",
                Amount(
                    r,
                    {
                        unweighted: N[0] / N.sum(),
                        "That is π N. Divide it by p(x), so that the shares add up to 1.": joint[0],
                        "That is component 2's share.": 1 - r,
                    },
                ),
            ),
            "It is the share of p(x) that comes from that component.",
            [formula(rf"r_1 = \frac{{{products[0]}}}{{{num(p, 4)}}} = {num(r)}")],
            link,
        ),
    ]
    rows = [
        Row([str(c + 1), num(weights[c]), num(means[c], 4), num(variances[c], 4)]) for c in range(2)
    ]
    given: list[Any] = [
        "A mixture has these two components. As π is a weight here, 2 × 3.1416 is written "
        "as 6.2832. Keep four decimals.",
        Table(["Component", "Weight π", "Mean μ", "Variance σ²"], rows),
        formula(r"N(x) = \frac{e^{-(x - \mu)^2 / (2\sigma^2)}}{\sqrt{6.2832\,\sigma^2}}"),
    ]
    return about_points(X, given, parts)


def m_step(rng: np.random.Generator) -> Question | None:
    X, start = line_points(rng, 4, 7), np.sort(line_points(rng, 2, 7), axis=0)
    step: Any = next(islice(GaussianMixture(2, means_init=start).steps(X), 2, None))
    x, r = X[:, 0], step.responsibilities[:, 0].round(3)
    weight, mean, variance = step.weights[0], step.means[0, 0], step.covariances[0, 0, 0]
    if np.sum((r > 0.05) & (r < 0.95)) < 2:
        return None
    size, total, scatter = r.sum(), r @ x, r @ (x - round(mean, 3)) ** 2
    if max(abs(total / size - mean), abs(scatter / size - variance)) > 0.001:
        return None  # The rounded responsibilities must lead to the same answers.
    link = own_link("gmm", timeline="curves", init="placed", centres=in_link(start), step=2)
    by_n = "That divides by the number of rows. Divide by Σ r, the component's own share of them."
    old = "That measures from the old mean. Use the new one."
    terms = [
        " + ".join(
            rf"{num(share)} \times {factor}" for share, factor in zip(r, factors, strict=True)
        )
        for factors in (map(num, x), (f"{num(abs(v - mean))}^2" for v in x))
    ]
    parts = [
        Part(
            Ask(
                "What is component 1's new weight π?",
                Amount(weight, {"That is Σ r. Divide it by the number of rows.": size}),
            ),
            "A weight is the component's mean responsibility.",
            [formula(rf"\pi = \frac{{{' + '.join(map(num, r))}}}{{4}} = {num(weight)}")],
            link,
        ),
        Part(
            Ask(
                "What is its new mean μ?",
                Amount(mean, {by_n: total / 4, "That ignores the responsibilities.": x.mean()}),
            ),
            "Average x over all the rows, with each row weighted by its responsibility.",
            [formula(rf"\mu = \frac{{{terms[0]}}}{{{num(size)}}} = {num(mean)}")],
            link,
        ),
        Part(
            Ask(
                f"With μ = {num(mean)}, what is its new variance σ²?",
                Amount(
                    variance, {by_n: scatter / 4, old: r @ (x - start[0]) ** 2 / size}, slack=0.003
                ),
            ),
            "Average the squared distances from the new mean, with the same weights.",
            [formula(rf"\sigma^2 = \frac{{{terms[1]}}}{{{num(size)}}} = {num(variance)}")],
            link,
            on_paper="What is its new variance σ²?",
        ),
    ]
    given: list[Any] = [
        f"Component 1 of a mixture has its mean at {num(start[0, 0])}. An E step has given it these "
        "responsibilities r for the rows. Now do the M step, with no covariance floor.",
        Table(["Row", "1", "2", "3", "4"], [Row(["r", *map(num, r)])]),
    ]
    return about_points(X, given, parts)


def choose_by_bic(rng: np.random.Generator) -> Question | None:
    X, kind = places(rng, 10, 1, 5), str(rng.choice(list(SHAPES)))
    X[5:] += rng.integers(3, 9, 2)
    fits = [list(GaussianMixture(k, covariance_type=kind, random_state=0).steps(X)) for k in (1, 2)]
    *_, refit, _ = fits[1]
    if np.linalg.eigvalsh(refit.matrices).min() < 0.01:
        return None
    scores: list[Any] = [steps[-1] for steps in fits]
    n, free = len(X), [count_parameters(k, 2, kind) for k in (1, 2)]
    one, two = (
        information_criterion(s.log_likelihood, f, n) for s, f in zip(scores, free, strict=True)
    )
    if abs(one - two) < 0.5:
        return None
    mean, spreads = scores[1].log_likelihood, free[1] - 5
    miscounts = {
        "That counts both weights. They add up to 1, so only one is free.": free[1] + 1,
        "That counts four numbers in a covariance matrix. It is symmetric, so three are free.": (
            free[1] + {"full": 2, "tied": 1}.get(kind, 0)
        ),
        "That leaves out the weights.": free[1] - 1,
    }
    if kind == "tied":
        miscounts = {"That is one too many. Only one weight is free, and three entries of Σ.": 9}
    slipped = {
        "That uses log₁₀. BIC takes the natural logarithm.": -2 * n * mean + free[1] * np.log10(n),
        "That uses the mean of ln p(x). Multiply it by n to get the sum.": -2 * mean
        + free[1] * np.log(n),
    }
    options = ["one component", "two components"]
    better, worse = options if one < two else options[::-1]
    link = own_link("gmm", timeline="sweep", covariance=kind, tries=1, start=0, step=1)
    parts = [
        Part(
            Ask(
                "How many free parameters has the mixture?",
                Amount(free[1], telling(free[1], miscounts), slack=0),
            ),
            "Count the numbers in the weights, the means and the covariances, less any that the rest fix.",
            [f"1 free weight + 2 × 2 for the means + {spreads} for the covariances = {free[1]}."],
            link,
        ),
        Part(
            Ask(
                f"With {free[1]} parameters, what is its BIC, to one decimal?",
                Amount(float(fixed(two, 1)), slipped, slack=0.06),
            ),
            "The sum of ln p(x) is n times its mean.",
            [
                formula(
                    rf"\text{{BIC}} = -2 \times {n} \times {term(fixed(mean, 4))}"
                    rf" + {free[1]} \times \ln({n}) = {fixed(two, 1)}"
                )
            ],
            link,
            on_paper="What is its BIC, to one decimal?",
        ),
        Part(
            Ask(
                f"A single component has a BIC of {fixed(one, 1)}. Which does BIC prefer?",
                Pick(options, [better], {"That has the higher BIC, and lower is better.": worse}),
            ),
            "BIC is a cost: it charges for a poor fit, and for each parameter.",
            [f"{fixed(min(one, two), 1)} < {fixed(max(one, two), 1)}, so it prefers {better}."],
            link,
        ),
    ]
    given = (
        f"Two components are fitted to these n = {n} rows, with {COVARIANCE.options[kind].lower()} "
        f"covariance: {SHAPES[kind]}. The mean of ln p(x) is {fixed(mean, 4)}, and "
        "BIC = −2 Σ ln p(x) + parameters × ln n."
    )
    return about_points(X, [given], parts)


LOW_BIC = 1430


def lean_model(setup: Setup) -> Score:
    assert setup.data
    fit, (n, d) = mixture_steps(setup.data, setup.link.values)[-1], setup.data.Z.shape
    free = count_parameters(len(fit.means), d, fit.covariance_type)
    bic = information_criterion(fit.log_likelihood, free, n)
    return Score(bic < LOW_BIC, f"BIC is {fixed(bic, 1)}, with {count(free, 'free parameter')}.")


_BLOBS = "gmm?data=blobs&noise=0.1&n=100&init=placed&centres=-1.5,-0.8;0,1.1;1.5,-0.6"
CLAIMS = [
    Claim(
        "density",
        "A mixture's p(x) is the probability of the point x, so it lies between 0 and 1.",
        False,
        "It is a density: only the area under it must be 1. Here the narrow component takes it past 1.",
        "gmm?timeline=curves&data=iris&x=petal width (cm)&init=kmeans&point=0.2&step=last",
    ),
    Claim(
        "higher-is-better",
        "Of two mixtures, the one with the higher likelihood describes the clusters better.",
        False,
        "Component 4 has collapsed onto one point. That raises the likelihood, without limit if the "
        "floor is lowered, and describes nothing.",
        f"{_BLOBS};3,2&extra=3.5,2.5&point=3.5,2.5&step=last",
    ),
    Claim(
        "ignores-outliers",
        "A point far from every component gets almost no responsibility from any of them.",
        False,
        "Every point's responsibilities add up to 1, however far off it is. This one goes wholly to "
        "component 3, and stretches it.",
        f"{_BLOBS}&extra=6,3&point=6,3&step=last",
    ),
    Claim(
        "never-falls",
        "With no covariance floor, a round of EM never lowers the log-likelihood.",
        True,
        "Each M step does the best that it can for the last E step's shares, and the curve only climbs.",
        "gmm?data=stretched&floor=0&step=last",
    ),
    Claim(
        "kmeans-limit",
        "With equal weights and equal circles that shrink to nothing, EM does what k-means does.",
        True,
        "Each point then goes wholly to its nearest mean, and the two pictures agree.",
        "gmm?timeline=kmeans&data=uneven&step=last",
    ),
    Claim(
        "no-tilt",
        "A component with a diagonal covariance can be long and thin, but cannot lie at a slant.",
        True,
        "Its features do not vary together, so its ellipse lines up with the axes and misses the strips.",
        "gmm?timeline=types&data=stretched&step=2",
    ),
]

TOPIC = Topic(
    "gmm",
    [
        Kind("e-step", "An E step", e_step),
        Kind("m-step", "An M step", m_step),
        Kind("bic", "Choose by BIC", choose_by_bic),
    ],
    CLAIMS,
    [
        Challenge(
            "lean",
            "Pay for what you use",
            f"Choose k, the covariance and the start so that BIC is below {LOW_BIC}.",
            "gmm?data=stretched&init=random&k=2&covariance=spherical&step=last",
            ["k", "covariance", "start"],
            lean_model,
            "The strips have one shape, so pay for it only once. A poor start can hide a good model.",
        )
    ],
)
