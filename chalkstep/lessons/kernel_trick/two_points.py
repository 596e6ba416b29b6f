"""The kernel of two points, worked the long way, through their images, and the short way."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.base import Floats
from algorithms.kernels import (
    Kernel,
    linear_kernel,
    polynomial_kernel,
    polynomial_map,
    rbf_kernel,
    rbf_map,
)
from algorithms.polynomial import polynomial_names
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures import style
from chalkstep.figures.charts import dots, labels
from chalkstep.figures.contours import Scores
from chalkstep.figures.distance import sum_of_gaps
from chalkstep.figures.panels import Across, Down, Handles, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import as_shown, sign_after
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, num, point
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.quizzing import worked_ask
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Number, Points, Setting, Values
from chalkstep.lessons.kit.solving import taming_large_values
from chalkstep.lessons.svm.model import DEGREE, GAMMA, KERNEL

MOVES = ["Pick two points", "Map x", "Map z", "Multiply and add", "Use the kernel"]
UP_TO = Number(
    "terms", "Terms up to degree", 3, 1, 9, when=("kernel", "rbf"),
    help="The RBF kernel's map never ends, so the table has to stop somewhere.",
)  # fmt: skip


def pair_setting(data: Dataset) -> Points:
    """It starts at the first row and the last."""
    first = tuple(map(tuple, data.X[[0, -1]][:, data.axes].tolist()))
    hint = "Like this: 1, 2; 0.5, 1. Or drag them on the plot."
    return Points("pair", "Points x and z", first, 2, 2, per_data=True, help=hint)


def settings(data: Dataset) -> list[Setting]:
    return [
        replace(KERNEL, default="poly"),
        replace(DEGREE, default=2, when=("kernel", "poly")),
        replace(GAMMA, default=0.2, when=("kernel", "rbf")),
        UP_TO,
        pair_setting(data),
    ]


@taming_large_values
def play(data: Dataset, values: Values) -> Run[int]:
    setting, name = pair_setting(data), values["kernel"]
    places = np.array(values["pair"] or setting.default)
    if len(places) < 2:
        raise Unsuitable("This view needs two points, typed like this: 1, 2; 0.5, 1.")
    plane, pair = Plane(data, equal=True, cells=60, include=places), data.scaler.apply(places)
    if np.abs(pair).max() > 1e6:
        raise Unsuitable(
            "These points are too far out to multiply by hand. Keep them within a million of 0."
        )
    kernel = Kernel(name, values["gamma"] if name == "rbf" else 1, values["degree"], 1)
    names, images = _images(kernel, pair, values["terms"])
    products, direct = images[0] * images[1], float(kernel(pair[:1], pair[1:])[0, 0])
    x, z, size = point(pair[0]), point(pair[1]), count(len(names), "feature")

    likeness = kernel(plane.grid, pair[:1])[:, 0]
    levels = (
        np.linspace(0.1, 0.9, 5)
        if name == "rbf"
        else np.quantile(likeness, np.linspace(0.1, 0.95, 8))
    )
    field = Scores(plane, likeness)
    sends = [
        "{x},{y};" + setting.write(places[1:].tolist()),
        setting.write(places[:1].tolist()) + ";{x},{y}",
    ]
    traces = [
        plane.paths(field.at(*levels), style.FAINT, 1),
        plane.paths(field.at(direct), style.TEST, 2),
        *plane.labelled(data.train, opacity=0.35),
        dots(places[:, 0], places[:, 1], style.PAPER, 24, edge=style.INK, edge_width=2),
        labels(places[:, 0], places[:, 1], ["x", "z"], size=17, position="middle center"),
    ]
    picture = plane.figure(
        traces,
        legend=[*plane.legend, style.Key("places with the same K(x, ·) as z", style.TEST)],
        handles=[
            Handles([a], [b], {"pair": send}) for (a, b), send in zip(places, sends, strict=True)
        ],
        size=1.2,
    )
    endless, total = name == "rbf", num(products.sum(), 4)
    agree = (
        f"The table's sum, {total}, approaches it as terms are added; with all of them, they are equal."
        if endless
        else "That equals the dot product of the images"
        + (
            ", which are x and z themselves."
            if name == "linear"
            else f", with no need to make their {size}."
        )
    )
    captions = [
        f"Drag x = {x} and z = {z} to any two places. The kernel will say how alike they are.",
        f"The map φ turns x into an endless list of features. These are the first {len(names)}."
        if endless
        else f"The map φ turns x into {size}"
        + (": the linear kernel's map changes nothing." if name == "linear" else "."),
        f"The same map turns z into {size}.",
        f"Multiply each pair of features and add them up: φ(x)·φ(z) = {total}.",
        f"The kernel gives {num(direct, 4)} straight from x and z. {agree}",
    ]
    rule, worked = _short_way(kernel, pair)
    code: dict[str, Any] = {
        "linear": [linear_kernel] * 2,
        "poly": [polynomial_map, polynomial_kernel],
        "rbf": [rbf_map, rbf_kernel],
    }

    def ask(stage: int) -> Ask | None:
        gamma, rounded = f", with γ = {kernel.gamma:g}" * endless, as_shown(pair)
        if stage in (1, 2) and name != "linear":
            i, point_name = min(5 - stage, len(names) - 1), "xz"[stage - 1]
            prompt = f"What is the feature {names[i]} for the point {point_name} = {(x, z)[stage - 1]}{gamma}?"
            by_hand = _images(kernel, rounded, values["terms"])[1]
            return worked_ask(prompt, images[stage - 1, i], by_hand[stage - 1, i])
        if stage == 3:
            i, each = int(np.abs(products).argmax()), as_shown(images, 4).prod(axis=0)
            if len(names) <= 6:
                return worked_ask("What is the dot product φ(x)·φ(z)?", products.sum(), each.sum())
            return worked_ask(
                f"What is the product for the feature {names[i]}?", products[i], each[i]
            )
        if stage == 4:  # Unless the table's sum has already given it.
            prompt = f"What does the kernel give for x = {x} and z = {z}{gamma}?"
            return worked_ask(
                prompt, direct, kernel(rounded[:1], rounded[1:])[0, 0], before=products.sum()
            )
        return None

    def frame(stage: int) -> Frame:
        rows = [
            Row([feature, *(num(n, 4) if stage > i else "–" for i, n in enumerate(numbers))])
            for feature, *numbers in zip(names, *images, products, strict=True)
        ]
        rows.append(
            Row(
                ["Sum", "", "", total if stage >= 3 else "–"],
                mark="best" if stage >= 3 else "total",
            )
        )
        title = "The long way" + ", where g = exp(−γ (x₁² + x₂²))" * endless
        lines = [f"K(x, z) = {rule}", f"= {worked}", f"{sign_after(pair)} {num(direct, 4)}"]
        short = formula(*lines[: 3 if stage == 4 else 1], title="The short way")
        return Frame(
            captions[stage],
            Across(
                [
                    picture,
                    Down(
                        [
                            Table(
                                ["Feature", "φ(x)", "φ(z)", "Product"],
                                rows,
                                title=title,
                                size=3 * (len(rows) > 12),
                            ),
                            short,
                        ]
                    ),
                ]
            ),
            move=MOVES[stage],
            code=[code[name][stage == 4]],
            ask=ask(stage),
        )

    notes = [
        *plane.notes(painted=False),
        "Along each line, the kernel of x with a place is the same.",
    ]
    notes += ["The working is in scaled units."] * data.scaled
    return Run(
        range(len(MOVES)),
        frame,
        notes=notes,
        script=lambda: _script(kernel, pair, values["terms"], code[name]),
    )


def _script(kernel: Kernel, pair: Floats, up_to: int, uses: list[Any]) -> Script:
    long_way, short_way = {
        "linear": ("points", "linear_kernel(points, points)"),
        "poly": (
            f"polynomial_map(points, degree={kernel.degree})",
            f"polynomial_kernel(points, points, degree={kernel.degree}, gamma=1, coef0=1)",
        ),
        "rbf": (
            f"rbf_map(points, gamma={kernel.gamma}, degree={up_to})",
            f"rbf_kernel(points, points, gamma={kernel.gamma})",
        ),
    }[kernel.name]
    return Script(
        f"""points = np.array({written(pair)})
image_of_x, image_of_z = {long_way}
print("Features in each image:", len(image_of_x))
print("The long way:", round(image_of_x @ image_of_z, 4))
K = {short_way}
print("The short way:", round(K[0, 1], 4))""",
        uses=list(dict.fromkeys(uses)),
    )


def _images(kernel: Kernel, pair: Floats, up_to: int) -> tuple[list[str], Floats]:
    """The name of each feature of the map, and a row of their values for each point."""
    if kernel.name == "linear":
        return ["x₁", "x₂"], pair
    endless = kernel.name == "rbf"
    degree, rows = up_to if endless else kernel.degree, np.vstack([pair, [1, 1]])
    *images, of_ones = (
        rbf_map(rows, kernel.gamma, degree) if endless else polynomial_map(rows, degree)
    )
    terms = ["", *(name.replace(" × ", "") for name in polynomial_names(["x₁", "x₂"], degree))]
    roots = [
        "" if np.isclose(weight, 1) else f"√{num(weight, 4)}"
        for weight in (of_ones / of_ones[0]) ** 2
    ]
    names = [
        " ".join(filter(None, [root, term, "g" * endless])) or "1"
        for root, term in zip(roots, terms, strict=True)
    ]
    return names, np.array(images)


def _short_way(kernel: Kernel, pair: Floats) -> tuple[str, str]:
    """The kernel in LaTeX, and the same with the numbers put in."""
    if kernel.name == "rbf":
        gaps = sum_of_gaps(pair[0], pair[1])
        return (
            r"\exp(-\gamma {\lVert x - z \rVert}^2)",
            rf"\exp({num(-kernel.gamma)} \times [{gaps}])",
        )
    dot = " + ".join(rf"{term(num(a))} \times {term(num(b))}" for a, b in pair.T)
    if kernel.name == "linear":
        return r"x \cdot z", dot
    return rf"(x \cdot z + 1)^{kernel.degree}", f"({dot} + 1)^{kernel.degree}"


TIMELINE = Timeline(
    "pair", "Two points", Needs(("classify",), "circles", split=False), settings, play
)
