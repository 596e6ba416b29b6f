"""Features drawn for each split against for each tree: how good the trees are, and how alike."""

from functools import partial

import numpy as np

from algorithms.trees.forest import mean_correlation, offer_to_each_split, offer_to_each_tree
from algorithms.trees.model import most_likely
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures.panels import Across, Down, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import equals
from chalkstep.figures.scores import parts
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, fixed, num
from chalkstep.lessons.ensembles.quiz import typed
from chalkstep.lessons.ensembles.scripts import judged, script
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.random_forest.model import (
    GROWTH,
    NEEDS,
    PER,
    TREES,
    error_name,
    forest_for,
    grown,
)
from chalkstep.lessons.random_forest.picture import ForestPicture, error_text

_LEFT = "Roughly the share of a tree's variance left after averaging (first row)"


def play(data: Dataset, values: Values) -> Run[int]:
    d, m, plane = data.table.shape[1], values["trees"], Plane(data)
    if d < 2:
        raise Unsuitable("With one feature there is nothing to draw. Choose data with two or more.")
    part, rows = list(parts(data).items())[-1]
    X, y = data.table.iloc[rows], data.y[rows]

    def frame(k: int) -> Frame:
        pictures, lines, wrong, alike = [], [], [], []
        for per, name in PER.options.items():
            forest, plants = grown(data, {**values, "features": k, "per": per}, oob=True)
            answers = forest.tree_answers(X)
            each = _errors(data, answers, y)
            alone = np.mean(each**2)
            wrong.append(error_text(data, np.mean(_errors(data, answers.mean(axis=0), y) ** 2)))
            alike.append(mean_correlation(each))
            rho = "–" if np.isnan(alike[-1]) else fixed(alike[-1])
            lines.append(
                Row(
                    [
                        name,
                        error_text(data, alone),
                        rho,
                        wrong[-1],
                        error_text(data, plants[-1].oob_error),
                    ]
                )
            )
            title = f"{count(k, 'feature')} for {name.lower()}"
            pictures.append(
                ForestPicture(plane, forest.trees_).of_first(m, plane.points, title=title)
            )
        columns = [
            "Drawn for",
            f"A tree's {part} error",
            "Correlation ρ",
            f"The forest's {part} error",
            "Out-of-bag error",
        ]
        remark = (
            "With all of them, the two ways differ only in how tied splits fall."
            if k == d
            else "A tree that draws once can never use the others."
        )
        return Frame(
            f"Offered {k} of the {d} features, the forest's {part} {error_name(data)} is {wrong[0]} if they "
            f"are drawn for each split, and {wrong[1]} if for each tree. {remark}",
            Down(
                [
                    Across(pictures),
                    Table(columns, lines, size=0),
                    formula(_variance(alike[0], m), title=_LEFT, size=0),
                ]
            ),
            move=f"Offer {count(k, 'feature')}",
            code=[offer_to_each_split, offer_to_each_tree, mean_correlation],
            label=count(k, "feature"),
            ask=typed(
                f"With {count(k, 'feature')} for each split, ρ is {num(alike[0])}. What share of a "
                f"tree's variance, from 0 to 1, is left after averaging {m}?",
                _share(m, alike[0]),
                partial(_share, m),
                [alike[0]],
                {"That would hold only if the trees were unrelated.": 1 / m},
            ),
        )

    note = (
        f"ρ is the correlation of two trees' errors on the {part} "
        f"rows, averaged over all pairs whose errors vary."
    )
    steps, notes = thinned(range(1, d + 1), 8, 4), [*plane.notes(painted=True), note]
    return Run(steps, frame, notes=notes, script=lambda: _script(data, values, steps))


def _script(data: Dataset, values: Values, offers: list[int]) -> Script:
    part, rows = judged(data)
    return script(
        forest_for(data, values),
        f"""for k in {written(offers)}:
    for per in ["split", "tree"]:
        model.max_features, model.features_per = k, per
        error = model.fit(X, y).staged_errors({rows})[-1]
        rho = model.tree_correlation({rows})
        print(f"{{k}} for each {{per}}: {part} error {{error:.3f}}, correlation {{rho:.3f}}")""",
    )


def _errors(data: Dataset, answers: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How wrong each answer is: the difference, or 1 for a wrong class."""
    return (most_likely(answers) != y).astype(float) if data.classes else answers - y


def _share(m: int, rho: float) -> float:
    return rho + (1 - rho) / m


def _variance(rho: float, m: int) -> str:
    rule = r"\rho + \frac{1 - \rho}{m}"
    if np.isnan(rho):
        return rule
    left = equals(_share(m, rho), partial(_share, m), rho)
    return rf"{rule} = {num(rho)} + \frac{{1 - {term(num(rho))}}}{{{m}}} {left}"


TIMELINE = Timeline("variety", "Split or tree", NEEDS, [TREES, *GROWTH], play)
