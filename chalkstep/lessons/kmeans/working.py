"""The caption, formula and table of each kind of k-means step."""

from dataclasses import dataclass

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.distances import squared_euclidean
from algorithms.kmeans import Assign, Draw, Move, Start
from chalkstep.data.dataset import Dataset
from chalkstep.figures.clusters import cluster_key
from chalkstep.figures.distance import sum_of_gaps
from chalkstep.figures.panels import Formula, Row, Table, formula
from chalkstep.figures.rounding import equals, sign_after
from chalkstep.figures.text import count, elide, listing, num, percent, point

BY_HAND = 15  # Up to this many points, the table lists each one's distances.
NOT_DIVIDED = "That is the sum. Divide by the number of points in the cluster."


@dataclass(frozen=True)
class Working:
    caption: str
    formula: Formula
    table: Table


def draw(data: Dataset, step: Draw) -> Working:
    number, row, chance = len(step.centres), data.rows[step.row], step.chances[step.row]
    if number == 1:
        caption = (
            f"k-means++ draws the first centre with the same chance for each of the "
            f"{count(len(data.Z), 'point')}. It drew row {row}."
        )
        working = formula(
            rf"P(\text{{row {row}}}) = \frac{{1}}{{{len(data.Z)}}} = {num(chance, 4)}",
            title="Equal chances",
        )
        return Working(caption, working, centre_table(data, step.centres))
    squared = squared_euclidean(step.centres[:-1], data.Z).min(axis=0)
    caption = (
        f"For centre {number}, points far from every centre so far are likelier, and are drawn larger. "
        f"It drew row {row}, which had a {percent(chance, 2)} chance."
    )
    working = formula(
        rf"P(\text{{row {row}}}) = \frac{{D^2}}{{\sum D^2}}"
        rf" = \frac{{{num(squared[step.row])}}}{{{num(squared.sum())}}} "
        + equals(chance, np.divide, squared[step.row], squared.sum(), decimals=4),
        title="D is the distance to the nearest centre so far",
    )
    likeliest = [i for i in np.argsort(-squared, kind="stable")[:BY_HAND] if i != step.row]
    lines = [
        Row(
            [str(data.rows[i]), point(data.X[i]), num(squared[i]), percent(step.chances[i], 2)],
            mark="best" if i == step.row else "",
            links=[int(data.rows[i])],
        )
        for i in [step.row, *likeliest]
    ]
    return Working(
        caption,
        working,
        Table(
            ["Row", "Point", "D²", "Chance"],
            lines,
            title="The row drawn, then the likeliest",
            size=2,
        ),
    )


def start(data: Dataset, step: Start, placed: bool) -> Working:
    centres = count(len(step.centres), "centre")
    caption = (
        f"Start from your {centres}. Click the plot to add one, or drag one to move it."
        if placed
        else f"Start with {centres} on points picked at random, each as likely as any other."
    )
    working = formula(
        r"\text{sum of squares} = \sum_i \lVert x_i - c(x_i) \rVert^2",
        title="What each step will lower",
    )
    return Working(caption, working, centre_table(data, step.centres))


def telling_row(data: Dataset, step: Assign, before: Ints | None) -> int:
    """The point to work out: the first, and in later rounds the one that gains most by changing."""
    if before is None or not step.changed:
        return 0
    rows = np.flatnonzero(step.labels != before)
    old, new = (
        np.linalg.norm(data.Z[rows] - step.centres[labels[rows]], axis=1)
        for labels in (before, step.labels)
    )
    return int(rows[np.argmax(old - new)])


def assign(data: Dataset, step: Assign, before: Ints | None, i: int) -> Working:
    total = num(step.inertia)
    if step.stop == "converged":
        caption = (
            f"No point changes cluster, so k-means stops in round {step.n_iter}. "
            f"The sum of squares is {total}."
        )
    elif step.stop:
        caption = (
            f"k-means stops at its limit of {count(step.n_iter, 'round')}, with "
            f"{count(step.changed, 'point')} still changing cluster. The sum of squares is {total}."
        )
    elif before is None:
        caption = f"Round 1: each point joins its nearest centre. The sum of squares is {total}."
    else:
        moved = count(step.changed, "point changes", "points change")
        caption = (
            f"Round {step.n_iter}: {moved} to a nearer centre. The sum of squares falls to {total}."
        )

    squared = squared_euclidean(data.Z, step.centres)
    own = step.labels[i]
    rivals = [c for c in np.argsort(squared[i], kind="stable") if c != own][:1]
    lines = [
        f"d_{{{c + 1}}}^2 = {sum_of_gaps(data.Z[i], step.centres[c])} "
        f"{sign_after(data.Z[i], step.centres[c])} {num(squared[i, c])}"
        for c in [own, *rivals]
    ]
    title = f"Row {data.rows[i]} is nearest to centre {own + 1}{' (scaled units)' * data.scaled}"
    if len(data.Z) > BY_HAND:
        table = centre_table(data, step.centres, step.labels)
    else:
        rows = [
            Row(
                [str(data.rows[j]), point(data.X[j]), *map(num, squared[j]), cluster_key(label)],
                mark="best" * bool(before is not None and label != before[j]),
                links=[int(data.rows[j])],
            )
            for j, label in enumerate(step.labels)
        ]
        heads = [f"d² to {point(centre)}" for centre in data.scaler.undo(step.centres)]
        table = Table(
            ["Row", "Point", *heads, "Joins"], rows, title="Squared distance to each centre", size=2
        )
    return Working(caption, formula(*lines, title=title), table)


def shifts(step: Move, before: Floats) -> Floats:
    return np.linalg.norm(step.centres - before, axis=1)


def farthest_mover(step: Move, before: Floats) -> int:
    """Among the centres that have points."""
    has_points = np.bincount(step.labels, minlength=len(before)) > 0
    return int(np.argmax(np.where(has_points, shifts(step, before), -1)))


def move(data: Dataset, step: Move, before: Assign) -> Working:
    sizes = np.bincount(step.labels, minlength=len(step.centres))
    caption = (
        f"Round {step.n_iter}: each centre moves to the mean of its points. The sum of squares goes "
        f"from {num(before.inertia)} to {num(step.inertia)}."
    )
    if empty := [str(c + 1) for c in np.flatnonzero(sizes == 0)]:
        caption += f" A centre with no points ({listing(empty)}) restarts at a far-off point."
    c = farthest_mover(step, before.centres)
    moved = shifts(step, before.centres)
    farthest = " moves farthest" * bool(np.sum(moved >= 0.999 * moved[c]) == 1 < len(moved))
    sums = elide(
        [rf"\frac{{{num(total)}}}{{{sizes[c]}}}" for total in data.X[step.labels == c].sum(axis=0)],
        3,
        r"\ldots",
    )
    working = formula(
        rf"c_{{{c + 1}}} = \left({', '.join(sums)}\right) = {point(data.scaler.undo(step.centres[c]))}",
        title=f"Centre {c + 1}{farthest}: each feature's sum, over {count(sizes[c], 'point')}",
    )
    return Working(caption, working, centre_table(data, step.centres, step.labels))


def centre_table(data: Dataset, centres: Floats, labels: Ints | None = None) -> Table:
    heads = ["Centre", *(data.numeric[axis] for axis in data.axes)]
    places = data.scaler.undo(centres)[:, data.axes]
    cells: list[list] = [[cluster_key(c), *map(num, place)] for c, place in enumerate(places)]
    total = []
    if labels is not None:
        sizes = np.bincount(labels, minlength=len(centres))
        sums = np.bincount(labels, ((data.Z - centres[labels]) ** 2).sum(axis=1), len(centres))
        heads += ["Points", "Sum of squares"]
        cells = [
            [*row, str(size), num(part)] for row, size, part in zip(cells, sizes, sums, strict=True)
        ]
        total = [Row(["All", "", "", str(len(labels)), num(sums.sum())], mark="total")]
    rows = [Row(row, links=[f"centre{c}"]) for c, row in enumerate(cells)]
    return Table(heads, rows + total, title="Centres", size=2)
