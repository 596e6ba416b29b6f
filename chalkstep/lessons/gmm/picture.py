"""A mixture on the plot: points in blended colours, under ellipses or density curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.base import Floats
from algorithms.gmm import Mixture, log_joint
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import line
from chalkstep.figures.clusters import ClusterPlane, centre_marks
from chalkstep.figures.geometry import ball
from chalkstep.figures.panels import Figure, Trace
from chalkstep.figures.plane import Plane

_CIRCLE = ball(np.zeros(2), 1, 2)[::2]
_RGB = np.array([list(bytes.fromhex(colour[1:])) for colour in style.COLOURS])
_TALLEST = 30  # Times the height of a flat density: a collapsed spike runs off the top.


def plane_for(data: Dataset, mixtures: Sequence[Mixture]) -> ClusterPlane:
    """With room for all these mixtures."""
    means = data.scaler.undo(np.vstack([mixture.means for mixture in mixtures]))[:, data.axes]
    if len(data.axes) == 2:
        return ClusterPlane(data, include=means, thin=True)
    peaks = [densities(data, m, m.means[:, data.axes]).sum(axis=1).max() for m in mixtures]
    flat = 1 / (np.ptp(data.Z[:, data.axes]) or 1)
    top = 1.1 * min(max(peaks), _TALLEST * flat)
    last = plotted_part(data, mixtures[-1])
    tails = 2.5 * np.sqrt(last.matrices[:, 0]) * data.scaler.unit[data.axes]
    centres = means[-len(tails) :]
    room = np.vstack([means, centres - tails, centres + tails])
    return ClusterPlane(data, include=room, above=("density", top), thin=True)


def notes(plane: ClusterPlane) -> list[str]:
    shown, features = len(plane.data.axes), plane.data.Z.shape[1]
    left_out = plane.notes()
    if shown < features:  # The last note is then about distances, which do not matter here.
        left_out[-1] = f"Showing {shown} of {features} features."
    return [*left_out, *["Tables are in scaled units."] * plane.data.scaled]


def picture(
    plane: Plane, mixture: Mixture, r: Floats | None, row: int | None = None, **more: Any
) -> Figure:
    """`r` holds the responsibilities, if the points have any yet, and `row` gets a ring."""
    k = len(mixture.means)
    legend = [style.key(c, f"component {c + 1}" if k <= 4 else str(c + 1)) for c in range(k)]
    traces = [
        *([plane.marks(plane.data.train)] if r is None else blended_points(plane, r)),
        *(curves if plane.flat else ellipses)(plane, mixture),
        centre_marks(plane, mixture.means, "Mean"),
        plane.rings([] if row is None else [row]),
    ]
    legend.append(style.Key("their sum, p(x)" if plane.flat else "1σ and 2σ", style.INK))
    return plane.figure(traces, legend=legend, **more)


def blended_points(plane: Plane, r: Floats) -> list[Trace]:
    """Each point mixes the components' colours by its responsibilities, and has the likeliest's shape."""
    r = r[plane.shown]
    mixed, likeliest = (r @ _RGB[: r.shape[1]]).round().astype(np.uint8), r.argmax(axis=1)
    traces = []
    for c in range(r.shape[1]):
        rows = np.flatnonzero(likeliest == c)
        colours = ["#" + digits for digits in mixed[rows].tobytes().hex(" ", 3).split()]
        traces.append(
            plane.marks(
                plane.shown[rows], tuple(colours), style.symbol(c), f"likeliest from {c + 1}"
            )
        )
    return traces


def plotted_part(data: Dataset, mixture: Mixture) -> Mixture:
    """The mixture of the plotted features alone."""
    matrices = mixture.matrices[:, data.axes][:, :, data.axes]
    return Mixture(mixture.weights, mixture.means[:, data.axes], matrices, "full")


def densities(data: Dataset, mixture: Mixture, places: Floats) -> Floats:
    """π N for each component, at places on the plotted features in the model's units."""
    return np.exp(log_joint(places, plotted_part(data, mixture)))


def ellipses(plane: Plane, mixture: Mixture) -> list[Trace]:
    variances, directions = np.linalg.eigh(plotted_part(plane.data, mixture).matrices)
    # The symmetric square root changes smoothly, so an ellipse turns without its outline twisting.
    roots = directions * np.sqrt(variances.clip(0))[:, None] @ directions.mT
    outlines = _CIRCLE @ roots * plane.data.scaler.unit[plane.data.axes]
    return [
        line(
            *plane.rounded(mean + reach * outline),
            style.colour(c),
            3 - 0.8 * reach,
            fill="toself",
            fillcolor=style.see_through(style.colour(c), 0.07),
            meta={"glide": f"ellipse {c} {reach}"},
        )
        for c, (mean, outline) in enumerate(zip(plane.place(mixture.means), outlines, strict=True))
        for reach in (1, 2)
    ]


def curves(plane: Plane, mixture: Mixture) -> list[Trace]:
    """Each component's π N, and their sum. The means are among the places, so no spike is missed."""
    data = plane.data
    x = np.sort([*np.linspace(plane.low[0], plane.high[0], 240), *plane.place(mixture.means)[:, 0]])
    rows = np.tile(plane.typical, (len(x), 1))
    rows[:, data.axes[0]] = x
    parts = densities(data, mixture, data.scaler.apply(rows)[:, data.axes])
    looks = [(style.INK, 4), *((style.colour(c), 2) for c in range(parts.shape[1]))]
    return [
        line(*plane.rounded(np.column_stack([x, y])), *look, meta={"glide": f"curve {c}"})
        for c, (y, look) in enumerate(zip([parts.sum(axis=1), *parts.T], looks, strict=True))
    ]
