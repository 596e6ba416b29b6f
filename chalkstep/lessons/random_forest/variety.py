"""Features drawn for each split against for each tree: how good the trees are, and how alike."""

import numpy as np

from algorithms.trees.forest import mean_correlation, offer_to_each_split, offer_to_each_tree
from algorithms.trees.model import most_likely
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures.panels import Across, Down, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.scores import error, parts
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, fixed, num
from chalkstep.lessons.ensembles.rounding import equals
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.random_forest.model import GROWTH, NEEDS, PER, TREES, error_name, grown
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
            answers = forest.tree_answers(data.table)
            alone = error(data, most_likely(answers) if data.classes else answers, rows).mean()
            wrong.append(error_text(data, forest.staged_errors(X, y)[-1]))
            alike.append(forest.tree_correlation(X, y))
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
        )

    note = (
        f"ρ is the correlation of two trees' errors on the {part} "
        f"rows, averaged over all pairs whose errors vary."
    )
    return Run(thinned(range(1, d + 1), 8, 4), frame, notes=[*plane.notes(painted=True), note])


def _variance(rho: float, m: int) -> str:
    rule = r"\rho + \frac{1 - \rho}{m}"
    if np.isnan(rho):
        return rule

    def share(rho: float) -> float:
        return rho + (1 - rho) / m

    left = equals(share(rho), share, rho)
    return rf"{rule} = {num(rho)} + \frac{{1 - {term(num(rho))}}}{{{m}}} {left}"


TIMELINE = Timeline("variety", "Split or tree", NEEDS, [TREES, *GROWTH], play)
