"""One row's way from the root to its answer."""

import csv
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.base import Ints
from algorithms.trees.routing import branches_taken
from algorithms.trees.tree import Tree, Visit
from chalkstep.data.dataset import Dataset
from chalkstep.figures import tex
from chalkstep.figures.panels import Formula, Handles, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, elide, num, percent
from chalkstep.figures.trees import words
from chalkstep.figures.trees.words import node_key, shortened
from chalkstep.lessons.decision_tree import model, quiz
from chalkstep.lessons.decision_tree.scene import Scene, cell_text, plane_for, stage
from chalkstep.lessons.decision_tree.telling import holding
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.query import QUERY_KEY, query_mark
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Number, Setting, Values

MOST_VISITS = 60
UNDER_STAR = 0.025  # Of the plot's width and height.
_CELL = Number("", "", 0.0, -1e50, 1e50, 0.1)


@dataclass(frozen=True)
class RowSetting(Setting):
    """The number of a row of the table, written "#3", or a cell for each feature.

    A click on the plot sends "@" and a place in `plotted`, which is read as that row's number.
    """

    is_number: tuple[bool, ...]
    rows: frozenset[int]
    plotted: tuple[int, ...] = ()

    def read(self, text: str) -> int | tuple[float | str, ...]:
        text = text.strip() or self.write(self.default)
        if text[0] == "#" and text[1:10].isdecimal() and int(text[1:10]) in self.rows:
            return int(text[1:10])
        if text[0] == "@" and text[1:10].isdecimal() and int(text[1:10]) < len(self.plotted):
            return self.plotted[int(text[1:10])]
        try:
            cells = next(csv.reader([text], skipinitialspace=True))
            return tuple(
                math.nan
                if cell.strip() in ("", "?")
                else _CELL.read(cell)
                if number
                else cell.strip()
                for cell, number in zip(cells, self.is_number, strict=True)
            )
        except ValueError, csv.Error:
            cells_wanted = count(len(self.is_number), "value")
            raise ValueError(
                f"a row's number, such as #{self.default}, or {cells_wanted} in the table's order, "
                "with commas between and numbers where the table has numbers"
            ) from None

    def write(self, value: int | Sequence[Any]) -> str:
        if isinstance(value, int):
            return f"#{value}"
        line = io.StringIO()
        cells = ["?" if c != c else f"{c:.15g}" if isinstance(c, float) else c for c in value]
        csv.writer(line, lineterminator="").writerow(cells)
        return line.getvalue()


def settings(data: Dataset) -> list[Setting]:
    row = RowSetting(
        "row",
        "Row to trace",
        int(data.rows[data.test[0] if len(data.test) else 0]),
        tuple(name in data.numeric for name in data.table),
        frozenset(data.rows.tolist()),
        tuple(data.rows[Plane(data).shown].tolist()) if data.axes else (),
        per_data=True,
        help="A row's number, such as #3, or a value for each feature with commas between. "
        "Use ? for a missing one. Or click a point, a row or any place on the plot.",
    )
    others = [model.depth_setting(data), *model.LIMITS, *model.PRUNING]
    return [row, *model.settings_for(data, others)]


def play(data: Dataset, values: Values) -> Run[int]:
    tree, chosen = model.fitted(data, values, data.train), values["row"]
    place = np.flatnonzero(data.rows == chosen) if isinstance(chosen, int) else None
    cells = _cells(data, tree, chosen) if place is None else _table_row(data, place.item(0))
    row = np.array([cells], object)
    path, value = tree.path(row), tree.predict(row)[0]
    visits = path[:MOST_VISITS]
    encoded = tree.task.data.encode(row)[:, 0]
    spot = encoded[[list(data.table).index(data.numeric[axis]) for axis in data.axes]]
    plane = plane_for(data, values, include=spot if np.isfinite(spot).all() else ())
    sends = {visit.node: {"step": str(step)} for step, visit in enumerate(visits)}
    scene = Scene(data, values, tree, plane=plane, through=encoded, sends=sends, keep=sends)
    files, plot = scene.downloads(tree), _plot_parts(scene, cells, spot, value, place)
    subject = "The row" if place is None else f"Row {chosen}"
    lines = [_line(scene, visit, path, cells) for visit in visits]
    result = _result(scene, path, value)
    listed = ", ".join(elide([shortened(cell_text(cell), 20) for cell in cells], 6))

    def frame(step: int) -> Frame:
        done = step == len(visits)
        visit = visits[step - done]
        if done:
            truth = "" if place is None else f" Its true {_truth(data, place.item(0))}."
            caption = f"{_verdict(scene, path, value)}{truth}"
        else:
            caption = _caption(scene, visit, subject, lines[step])
        rows = [
            Row(line, mark="best" if i == step else "", links=[node_key(visits[i].node)])
            for i, line in enumerate(lines[: step + 1])
        ]
        columns = ["Node", "Holds", "Asks about", "This row", "Goes", "Weight"]
        passed = [visit.node for visit in visits[: step + 1]]
        return Frame(
            caption,
            stage(
                scene.rows_panel(
                    tree,
                    visit.node,
                    place if not plane else scene.rows_at(visit.node),
                    pick=lambda number: {"row": f"#{number}"},
                    **plot,
                ),
                result if done else formula(r"\hat{y} = \text{?}"),
                scene.picture.panel(focus=visit.node, marked=passed),
                Table(columns, rows, title=f"{subject}: {listed}"),
            ),
            move="Give the answer" if done else "Follow the branch",
            code=[Tree.answers] if done else [branches_taken],
            label="answer" if done else scene.name(visit.node),
            downloads=files,
            ask=ask(step),
        )

    def ask(step: int) -> Ask | None:
        if step == len(visits):
            alone = len(visits) == len(path) and sum(visit.answers for visit in path) == 1
            return quiz.how_sure(scene, path[-1].node) if alone else None
        return quiz.which_branch(scene, visits[step].node, *lines[step][2:5]) if step else None

    def script() -> Script:
        answer = "round(model.predict([row])[0], 3)"
        if data.classes:
            answer = "classes[model.predict([row])[0]], model.predict_proba([row]).max().round(3)"
        return model.script_for(
            data,
            values,
            f"""tree = model.fit(X, y).tree_
row = {written(cells)}
for visit in tree.path(row):
    split = tree.split(visit.node)
    asks = f"asks about {{X.columns[split.feature]}}" if split else "is a leaf"
    print(f"A node of {{tree.n_rows[visit.node]}} rows {{asks}}")
print("Prediction:", {answer})""",
        )

    notes = scene.notes()
    if len(visits) < len(path):
        notes.insert(0, f"The steps show {len(visits)} of the {len(path):,} nodes that it visits.")
    return Run(range(len(visits) + 1), frame, notes=notes, script=script)


def _table_row(data: Dataset, place: int) -> list[Any]:
    return data.table.iloc[[place]].to_numpy(object)[0].tolist()


def _cells(data: Dataset, tree: Tree, typed: Sequence[Any]) -> list[Any]:
    """Typed text becomes the category that is written that way, such as True."""
    return [
        {str(name): name for name in names}.get(cell, cell)
        for cell, names in zip(typed, tree.task.data.categories, strict=True)
    ]


def _plot_parts(
    scene: Scene, cells: list[Any], spot: Any, value: Any, place: Ints | None
) -> dict[str, Any]:
    """The star on the plot, and what lets a click or a drag move it, or a click choose a point."""
    if not ((plane := scene.plane) and scene.leaves):
        return {}
    slots = dict(zip(scene.leaves.axes, ["{x}", "{y}"], strict=False))
    template = [slots.get(feature, cell) for feature, cell in enumerate(cells)]
    send = {"row": RowSetting("", "", 0, (), frozenset()).write(template)}
    if plane.flat:
        middle = (plane.low[1] + plane.high[1]) / 2
        spot = np.append(spot, value if scene.data.task == "regress" else middle)
    # Points beneath the star are put at its middle, where its own handle, being last, wins.
    points = plane.xy[plane.shown]
    points[(abs(points - spot) < UNDER_STAR * (plane.high - plane.low)).all(axis=1)] = spot
    x, y = plane.rounded(np.vstack([points, spot]))
    handles, on_top = [Handles(x[:-1].tolist(), y[:-1].tolist(), {"row": "@{i}"}, drag=False)], []
    if not np.isnan(spot).any():
        handles.append(Handles(x[-1:].tolist(), y[-1:].tolist(), send))
        on_top.append(query_mark(spot))
        if plane.flat and place is not None:
            on_top.append(plane.rings(place))
    legend = [*plane.legend, QUERY_KEY]
    return {"click": send, "legend": legend, "on_top": on_top, "handles": handles}


def _line(scene: Scene, visit: Visit, path: list[Visit], cells: list[Any]) -> list[str]:
    tree, node = scene.tree, visit.node
    asked = ["–", "–", f"predict {words.answer(scene.data, tree, tree.value[node])}"]
    if split := tree.split(node):
        children, labels = tree.children(node), words.branch_labels(tree, split)
        taken = [labels[children.index(other.node)] for other in path if other.node in children]
        goes = "every branch" if len(taken) > 1 else taken[0] if taken else asked[2]
        asked = [tree.task.data.names[split.feature], cell_text(cells[split.feature]), goes]
    number = f"#{scene.picture.numbers[node]}"
    return [number, words.contents(tree, tree.sums[node]), *asked, num(visit.share)]


def _caption(scene: Scene, visit: Visit, subject: str, line: list[str]) -> str:
    tree, node = scene.tree, visit.node
    feature, cell, goes = (shortened(text, 50) for text in line[2:5])
    if visit.share < 1:
        subject = f"{percent(visit.share)} of {subject.lower()}"
    if not tree.children(node):
        return (
            f"{subject} reaches {scene.name(node)}, a leaf that holds {holding(scene, tree, node)}."
        )
    opening = f"{scene.name(node).capitalize()} asks about {feature}, which here is {cell}."
    if visit.answers:
        return f"{opening} No branch has that category, so the row stops at this node."
    if goes == "every branch":
        return f"{opening} {subject} goes down every branch, shared out as the training rows were."
    return f"{opening} {subject} takes the branch {goes}."


def _verdict(scene: Scene, path: list[Visit], value: Any) -> str:
    ends = [visit for visit in path if visit.answers]
    answer = shortened(words.answer(scene.data, scene.tree, value), 40)
    if len(ends) > 1:
        return f"Weighing the {len(ends):,} leaves that it reached, the tree predicts {answer}."
    basis = "commonest class" if scene.data.task == "classify" else "mean"
    if scene.data.task == "classify" and np.isclose(value, value.max(), 0, 1e-12).sum() > 1:
        basis = "first of the classes that tie"
    return f"The tree predicts {answer}, the {basis} at {scene.name(ends[0].node)}."


def _truth(data: Dataset, place: int) -> str:
    y = data.y[place]
    return (
        f"value is {num(y)}"
        if data.task == "regress"
        else f"class is {shortened(data.classes[y], 40)}"
    )


def _result(scene: Scene, path: list[Visit], value: Any) -> Formula:
    tree, ends = scene.tree, [visit for visit in path if visit.answers]
    sums = tree.sums[ends[0].node]
    if scene.data.task == "regress":
        return formula(rf"\hat{{y}} = \frac{{{num(sums[1])}}}{{{num(sums[0])}}} = {num(value)}")
    best = int(value.round(12).argmax())
    terms = [rf"{num(end.share)} \cdot {num(tree.value[end.node, best])}" for end in ends]
    working = " + ".join(elide(terms, 4, r"\cdots"))
    if len(ends) == 1 and sums.any():
        working = rf"\frac{{{num(sums[best], 2)}}}{{{num(sums.sum(), 2)}}}"
    name = tex.name(words.answer(scene.data, tree, value))
    return formula(rf"\hat{{y}} = {name}", rf"P({name}) = {working} = {num(value[best])}")


TIMELINE = Timeline("trace", "Trace", model.NEEDS, settings, play)
