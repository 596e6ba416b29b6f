"""Core, border and noise points, on the plot and counted in a table."""

import numpy as np

from algorithms.base import Bools, Ints
from algorithms.dbscan import NOISE, UNSEEN
from chalkstep.figures import style
from chalkstep.figures.clusters import LOOKS, cluster_key, cluster_points
from chalkstep.figures.geometry import ball
from chalkstep.figures.panels import Row, Table, Trace
from chalkstep.figures.plane import Plane
from chalkstep.figures.style import Key
from chalkstep.figures.text import count

CORE = Key("core", style.INK, "circle")
BORDER = Key("border", style.INK, "circle-open")
NOISY = Key("noise", style.INK, "x")
LEGEND = [CORE, BORDER, NOISY]
MOST_LISTED = 30


def kinds_of_point(
    plane: Plane, labels: Ints, core: Bools, waiting: Bools | None = None
) -> list[Trace]:
    """`waiting` marks the points that are in a cluster but still in the queue."""
    size = plane.point_size
    waiting = np.zeros(len(labels), bool) if waiting is None else waiting
    return [
        plane.marks(
            np.flatnonzero(labels == UNSEEN), style.FAINT, label="not reached", size=0.8 * size
        ),
        *cluster_points(plane, np.where(waiting, labels, -1), "in the queue", opacity=0.4),
        *cluster_points(plane, np.where(core, labels, -1), "core"),
        *cluster_points(plane, np.where(core | waiting, -1, labels), "border", hollow=True),
        plane.marks(np.flatnonzero(labels == NOISE), style.INK, "x", "noise", size=0.8 * size),
    ]


def reach(plane: Plane, row: int, eps: float) -> Trace:
    """Everywhere within eps of a row: a circle, or with one feature a strip. It glides."""
    radii = eps * plane.data.scaler.unit[plane.data.axes]
    if plane.flat:
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
        outline = corners * [radii[0], 0.3] + [plane.xy[row, 0], 0]
    else:
        outline = plane.xy[row] + radii * ball(np.zeros(2), 1, 2)[::2]
    tint = style.see_through(style.ACCENT, 0.08)
    return plane.paths(
        [outline], style.ACCENT, fill="toself", fillcolor=tint, meta={"glide": "eps"}
    )


def outcome(labels: Ints, core: Bools) -> str:
    noise = int(np.sum(labels == NOISE))
    return (
        f"{count(labels.max() + 1, 'cluster')}, with {count(core.sum(), 'core point')}, "
        f"{len(labels) - core.sum() - noise:,} border and {noise:,} noise"
    )


def cluster_table(plane: Plane, labels: Ints, core: Bools, size: float) -> Table:
    def row(name: str | Key, among: Bools, mark: str = "") -> Row:
        cores, total = np.sum(among & core), among.sum()
        links = plane.data.rows[among & ~core][:100].tolist()
        return Row([name, str(cores), str(total - cores), str(total)], mark=mark, links=links)

    k, noise = int(labels.max()) + 1, plane.data.rows[labels == NOISE]
    rows = [
        row(cluster_key(c) if k <= LOOKS else str(c + 1), labels == c)
        for c in range(min(k, MOST_LISTED))
    ]
    if k > MOST_LISTED:
        rows.append(row(f"{k - MOST_LISTED:,} more", labels >= MOST_LISTED, "faint"))
    rows.insert(0, Row([NOISY, "–", "–", str(len(noise))], links=noise[:100].tolist()))
    title = f"Colours repeat after {LOOKS} clusters" if k > LOOKS else "Clusters"
    return Table(["Cluster", "Core", "Border", "Points"], rows, title=title, size=size)
