"""Clusterers on the same points, a pair at a time: who is grouped differently, and how well."""

import textwrap
from dataclasses import dataclass, replace
from itertools import combinations
from time import perf_counter
from typing import Any

import numpy as np

from algorithms.agreement import (
    adjusted_rand,
    count_overlaps,
    match_clusters,
    pairs_together,
)
from algorithms.base import Clusterer, Floats, Ints
from algorithms.distances import euclidean
from algorithms.silhouette import silhouettes, within_and_between
from algorithms.stopping import Solver
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.clusters import ClusterPlane, cluster_key, cluster_points
from chalkstep.figures.panels import Across, Down, Figure, Panel, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, fixed
from chalkstep.lessons.compare import lineup
from chalkstep.lessons.judging.entrants import Entrant, fitting, stop_notes, troubles
from chalkstep.lessons.judging.sampling import sample, within_limits
from chalkstep.lessons.kit.clustering import any_table
from chalkstep.lessons.kit.lesson import Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.quizzing import worked_ask
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values

LINEUP = lineup.Lineup("c", Clusterer, ["kmeans", "gmm", "dbscan"])
MOST_LISTED = 8
MOST_MEASURED = 2000  # The silhouette needs the distance between every pair of points.


@dataclass(frozen=True, eq=False)
class Grouping:
    """Its clusters are numbered to match the first model's, so that colours can be compared."""

    number: int
    entrant: Entrant
    model: Any
    renumber: Ints
    seconds: float

    @property
    def labels(self) -> Ints:
        return self.renumber[self.model.labels_]

    @property
    def name(self) -> str:
        return f"{self.number}. {self.entrant.title}, {self.entrant.described[0]}"


def play(whole: Dataset, values: Values) -> Run[tuple[int, int]]:
    entrants = LINEUP.entrants(values)
    data, sampled = within_limits(whole, entrants.values())
    groupings = _fitted(data, entrants)
    plane, measured = ClusterPlane(data), sample(data, MOST_MEASURED)
    plane.shown = measured  # There are up to seven pictures to draw.
    figures = [_picture(plane, grouping) for grouping in groupings]
    distances = euclidean(data.Z[measured], data.Z[measured])
    if len(measured) < len(data.y):
        sampled.append(f"Silhouettes are those of a random {len(measured):,} points.")
    lines = [_scores(grouping, measured, distances) for grouping in groupings]

    def frame(pair: tuple[int, int]) -> Frame:
        one, other = (groupings[i] for i in pair)
        apart = differing(one.labels, other.labels)
        counts = pairs_together(count_overlaps(one.labels, other.labels))
        traces = [
            plane.marks(data.train, style.FAINT),
            plane.marks(apart, style.ACCENT, "diamond", "grouped differently"),
        ]
        contested = plane.figure(traces, title=f"Red: {one.number} and {other.number} disagree")
        scores = Table(
            ["Model", "Clusters", "Noise", "Silhouette", "ms"],
            [replace(line, mark="best" * (i in pair)) for i, line in enumerate(lines)],
            size=0,
        )
        side = [scores, _overlaps(data, one, other), formula(*_rand_formula(*counts), size=0.9)]
        return Frame(
            f"Once their clusters are matched, models {one.number} and {other.number} put "
            f"{len(apart):,} of the {count(len(data.y), 'point')} in different ones. With no labels "
            "to mark them against, there is no accuracy.",
            Across([_grid([*figures, contested]), Down(side)]),
            move=f"Compare {one.number} with {other.number}",
            code=[match_clusters, pairs_together, adjusted_rand],
            label=f"{one.number} and {other.number}",
            ask=worked_ask(
                f"For models {one.number} and {other.number}, a = {counts[1]}, b = {counts[2]}, N = "
                f"{counts[3]}, and {counts[0]} pairs are together in both. What is the adjusted Rand index?",
                adjusted_rand(*counts),
                adjusted_rand(*counts),
            ),
        )

    notes = [
        *sampled,
        *plane.notes(),
        lineup.axes_note(data),
        *stop_notes({g.name: troubles([g.model]) for g in groupings}),
        "Clusters are matched by overlap, largest first. Noise is left out of the silhouette, and is "
        "one group in the Rand index.",
        lineup.TIME_NOTE,
    ]
    pairs = list(combinations(range(len(groupings)), 2))
    return Run(pairs, frame, notes=notes, pace=2.5, script=lambda: _script(whole, data, entrants))


def _script(whole: Dataset, data: Dataset, entrants: dict[int, Entrant]) -> Script:
    """`data` may be a sample of `whole`."""
    kept = f"X = X[{written(np.flatnonzero(np.isin(whole.rows, data.rows)))}]"
    models = "".join(f"    {n}: {written(entrant.model)},\n" for n, entrant in entrants.items())
    lines = f"""models = {{
{models}}}
labels = {{number: model.fit(X).labels_ for number, model in models.items()}}
for a, b in [(a, b) for a in models for b in models if a < b]:
    index = adjusted_rand(*pairs_together(count_overlaps(labels[a], labels[b])))
    print(f"Models {{a}} and {{b}}: adjusted Rand index {{index:.3f}}")"""
    sampling = [] if data is whole else textwrap.wrap(kept, 100, subsequent_indent="    ")
    return Script(
        "\n".join([*sampling, lines]), uses=[adjusted_rand, pairs_together, count_overlaps]
    )


def differing(one: Ints, other: Ints) -> Ints:
    """The rows that are in different clusters, once the clusters are matched."""
    return np.flatnonzero(match_clusters(other, one)[other] != one)


def _fitted(data: Dataset, entrants: dict[int, Entrant]) -> list[Grouping]:
    groupings: list[Grouping] = []
    rows = lineup.fingerprint(data)
    for number, entrant in watched(entrants.items(), len(entrants)):
        model, began = entrant.model, perf_counter()
        with fitting(entrant):
            (model.solve if isinstance(model, Solver) else model.fit)(data.Z)
        seconds = lineup.first_reading(f"{rows} {entrant.model}", perf_counter() - began)
        reference = groupings[0].labels if groupings else model.labels_
        renumber = match_clusters(model.labels_, reference)
        groupings.append(Grouping(number, entrant, model, renumber, seconds))
    return groupings


def _picture(plane: Plane, grouping: Grouping) -> Figure:
    """With regions, if the model has an answer for new points and the plot has all its features."""
    labels, image = grouping.labels, ""
    if hasattr(grouping.model, "predict") and len(plane.data.axes) == plane.data.Z.shape[1]:
        # A mixture's component can win a region but no point, and then it has no number.
        found = np.minimum(grouping.model.predict(plane.grid), len(grouping.renumber) - 1)
        image = plane.regions(grouping.renumber[found])
    noise = plane.marks(np.flatnonzero(labels < 0), style.MUTED, "x", "noise")
    return plane.figure([*cluster_points(plane, labels), noise], image=image, title=grouping.name)


def _scores(grouping: Grouping, measured: Ints, distances: Floats) -> Row:
    """`distances` are those between the `measured` rows."""
    noise, labels = grouping.labels < 0, grouping.labels[measured]
    kept, silhouette = np.flatnonzero(labels >= 0), "–"
    if len(np.unique(labels[kept])) > 1:
        parts = within_and_between(distances[np.ix_(kept, kept)], labels[kept])
        silhouette = fixed(silhouettes(*parts).mean())
    cells = [
        str(len(np.unique(grouping.labels[~noise]))),
        str(noise.sum()),
        silhouette,
        lineup.milliseconds(grouping.seconds),
    ]
    return Row([grouping.name, *cells])


def _grid(figures: list[Figure]) -> Down:
    """Empty places keep the pictures of the last row as large as the others."""
    width = 2 if len(figures) <= 4 else 3
    places: list[Panel] = [*lineup.without_axes(figures), *[Down([])] * (-len(figures) % width)]
    return Down([Across(places[i : i + width]) for i in range(0, len(places), width)], size=1.45)


def _rand_formula(both: int, first: int, second: int, every: int) -> list[str]:
    index = fixed(adjusted_rand(both, first, second, every))
    rule = r"\text{adjusted Rand} = \frac{\text{pairs in both} - ab/N}{(a + b)/2 - ab/N} = "
    return [
        rf"\text{{pairs together: }} a = {first}, \; b = {second} \text{{ of }} N = {every}",
        rf"\text{{in both}} = {both}",
        rule + index,
    ]


def _overlaps(data: Dataset, one: Grouping, other: Grouping) -> Table:
    """The confusion matrix of two clusterings."""
    counts = count_overlaps(one.labels, other.labels)
    down, across = (
        np.roll(np.unique(g.labels), -int(g.labels.min() < 0)).tolist() for g in (one, other)
    )
    cut = max(len(down), len(across)) > MOST_LISTED
    down, across = down[:MOST_LISTED], across[:MOST_LISTED]

    def key(cluster: int) -> style.Key:
        return cluster_key(cluster) if cluster >= 0 else style.Key("noise", style.MUTED, "x")

    lines = [
        Row([key(c), *map(str, counts[c, across])], links=data.rows[one.labels == c][:200].tolist())
        for c in down
    ]
    return Table(
        [f"{one.number} \u2193 {other.number} \u2192", *map(key, across)],
        lines,
        title="Points in both clusters" + f" (the first {MOST_LISTED})" * cut,
    )


TIMELINE = Timeline(
    "clusterers",
    "Clusterers",
    any_table("uneven", Needs.most_rows),
    lambda _: LINEUP.settings,
    play,
)
