"""Clusters as an index: search only the nearest few for a query's nearest neighbour."""

from typing import Any

import numpy as np

from algorithms import KMeans
from algorithms.base import Floats, Ints
from algorithms.cluster_index import nearest_among, nearest_clusters
from algorithms.distances import euclidean, nearest_first
from algorithms.kmeans import assign_points
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.clusters import cell_traces, centre_marks, cluster_key
from chalkstep.figures.distance import minkowski_terms
from chalkstep.figures.panels import Across, Down, Formula, Row, Table, Trace, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.text import count, listing, num, point
from chalkstep.lessons.kit.asking import Amount, Ask, Pick
from chalkstep.lessons.kit.clustering import MOST_K, pick_centre, run_steps
from chalkstep.lessons.kit.lesson import Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.query import QUERY_KEY, query_mark, query_moves, query_row, query_setting
from chalkstep.lessons.kit.quizzing import by_eye
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Number, Setting, Values
from chalkstep.lessons.kmeans.working import centre_table


def settings(data: Dataset) -> list[Setting]:
    return [
        Number("cells", "Clusters k", min(10, max(1, len(data.X) // 3)), 1, MOST_K),
        Number("probes", "Clusters to search", 1, 1, 4),
        query_setting(data),
    ]


def play(data: Dataset, values: Values) -> Run[Any]:
    k, n, row = values["cells"], len(data.Z), query_row(data, values)
    model = KMeans(k, random_state=0)
    run_steps(model, data)
    centres, labels, query = model.cluster_centers_, model.labels_, data.scaler.apply(row)
    probed = nearest_clusters(query, centres, values["probes"])
    members = np.flatnonzero(np.isin(labels, probed))
    found, truth = (nearest_among(query, data.Z, rows) for rows in (members, data.train))
    to_centres, to_rows = (euclidean(query[None], rows)[0] for rows in (centres, data.Z))
    plane = Plane(data, equal=True, include=row)
    cells, names = cell_traces(plane, centres), [f"cluster {c + 1}" for c in range(k)]
    scaled = " (scaled)" * data.scaled
    which = f"cluster{'s' * (len(probed) > 1)} {listing(str(c + 1) for c in probed)}"

    def view(searched: Ints, marks: list[Trace], working: Formula, table: Table) -> Across:
        rest = plane.marks(np.setdiff1d(data.train, searched), style.FAINT)
        traces = [*cells, rest, *plane.grouped(searched, labels, names), *marks, query_mark(row)]
        picture = plane.figure(traces, legend=[QUERY_KEY], size=1.3, **query_moves(plane, row, row))
        return Across([picture, Down([working, table])])

    def distance(to: Floats, name: str, value: float) -> Formula:
        return formula(
            f"d = {minkowski_terms(query, to)} {sign_after(query, to)} {num(value)}",
            title=f"From the query{scaled} {point(query)} to {name}",
            size=0,
        )

    def nearest_rows(rows: Ints, title: str) -> Table:
        lines = [
            Row(
                [str(data.rows[i]), point(data.Z[i]), cluster_key(labels[i]), num(to_rows[i])],
                mark="best" * (place == 0),
                links=[int(data.rows[i])],
            )
            for place, i in enumerate(rows[nearest_first(to_rows[rows])[:15]])
        ]
        return Table(["Row", f"Point{scaled}", "Cluster", "Distance"], lines, title=title)

    def build() -> Frame:
        working = formula(
            rf"\text{{full search}} = {n} \text{{ distances}}", title="The cost to beat", size=0
        )
        return Frame(
            f"Once, in advance, k-means files the {count(n, 'point')} under {count(k, 'centre')}.",
            view(
                data.train,
                [centre_marks(plane, centres)],
                working,
                centre_table(data, centres, labels),
            ),
            move="Build the index",
            code=[assign_points],
        )

    def compare() -> Frame:
        spokes = plane.paths([[row, place] for place in plane.place(centres)], style.MUTED, 1)
        lines = [
            Row(
                [cluster_key(c), str(np.sum(labels == c)), num(to_centres[c])],
                mark="best" * (c in probed),
                links=[f"centre{c}"],
            )
            for c in nearest_first(to_centres)
        ]
        working = distance(centres[probed[0]], f"centre {probed[0] + 1}", to_centres[probed[0]])
        table = Table(["Centre", "Points", "Distance"], lines, title="Centres, nearest first")
        return Frame(
            f"A query is measured against the {count(k, 'centre')} only. "
            f"That picks {which}, with {count(len(members), 'point')}.",
            view(members, [spokes, centre_marks(plane, centres)], working, table),
            move="Find nearest centre",
            code=[nearest_clusters],
            ask=Ask(
                "Click the centre whose cluster is searched first.",
                pick_centre(plane, centres, probed[:1].tolist()),
            )
            if by_eye(plane, to_centres, 0.3)
            else None,
        )

    def search() -> Frame:
        working = distance(data.Z[found], f"row {data.rows[found]}", to_rows[found])
        return Frame(
            f"In {which}, the nearest point is row {data.rows[found]}, at {num(to_rows[found])}. "
            f"That took {k} + {len(members)} = {k + len(members)} distances, where a full search takes {n}.",
            view(
                members,
                [plane.rings([found])],
                working,
                nearest_rows(members, f"Nearest in {which}"),
            ),
            move="Search its points",
            code=[nearest_among],
            ask=Ask(
                "Once those points are searched, how many distances will this query have cost in all?",
                Amount(
                    k + len(members),
                    {"That leaves out the distances to the centres.": len(members)},
                    slack=0,
                ),
            ),
        )

    def check() -> Frame:
        caption = f"A full search finds nothing nearer than row {data.rows[found]}: the short cut was right."
        if missed := to_rows[truth] < to_rows[found] * (1 - 1e-10):
            caption = (
                f"The short cut missed: row {data.rows[truth]}, over the border in cluster "
                f"{labels[truth] + 1}, is nearer ({num(to_rows[truth])} against "
                f"{num(to_rows[found])}). Searching more clusters makes that rarer."
            )
        working = distance(data.Z[truth], f"row {data.rows[truth]}", to_rows[truth])
        table = nearest_rows(data.train, "Nearest of all")
        return Frame(
            caption,
            view(data.train, [plane.rings([found, truth])], working, table),
            move="Check every point",
            code=[nearest_among],
            ask=Ask(
                f"Will a full search find a point nearer than row {data.rows[found]}?",
                Pick(["yes", "no"], ["yes" if missed else "no"]),
            ),
        )

    return Run(
        [build, compare, search, check],
        lambda make: make(),
        notes=plane.notes(painted=False),
        script=lambda: _script(model, query, values["probes"]),
    )


def _script(model: KMeans, query: Floats, probes: int) -> Script:
    return Script(
        f"""index = {written(model)}.fit(X)
query = np.array({written(query)})

clusters = nearest_clusters(query, index.cluster_centers_, probes={probes})
members = np.flatnonzero(np.isin(index.labels_, clusters))
found = nearest_among(query, X, members)
truth = nearest_among(query, X, np.arange(len(X)))
print("Distances measured:", index.n_clusters + len(members), "against", len(X))
print("Nearest found, at:", np.linalg.norm(X[found] - query).round(3))
print("Nearest of all, at:", np.linalg.norm(X[truth] - query).round(3))""",
        uses=[nearest_clusters, nearest_among],
    )


TIMELINE = Timeline("index", "Search index", Needs(("cluster",), "uniform"), settings, play)
