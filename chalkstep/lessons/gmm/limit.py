"""k-means on the same data, and as the limit of a mixture whose components shrink."""

from dataclasses import replace

import numpy as np

from algorithms import KMeans
from algorithms.gmm import Mixture, expect, maximise
from algorithms.kmeans import assign_points
from chalkstep.data.dataset import Dataset
from chalkstep.figures.clusters import ClusterPlane, cell_traces, centre_marks, cluster_points
from chalkstep.figures.panels import Across, Down
from chalkstep.figures.text import count, num, percent
from chalkstep.lessons.gmm.model import (
    COMPONENTS,
    COVARIANCE,
    FLOOR,
    TOLERANCE,
    build,
    chosen_row,
    mixture_steps,
    pick_point,
    point_setting,
)
from chalkstep.lessons.gmm.picture import notes, picture
from chalkstep.lessons.gmm.working import responsibilities
from chalkstep.lessons.kit.clustering import (
    START,
    any_table,
    extra_settings,
    run_steps,
    script_with_extra,
    with_extra,
)
from chalkstep.lessons.kit.lesson import Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values

SURE = 0.99


def play(data: Dataset, values: Values) -> Run[Mixture]:
    data, added = with_extra(data, values)
    k, n = values["k"], len(data.Z)
    hard = run_steps(KMeans(k, random_state=values["start"]), data)[-1]
    fitted = mixture_steps(data, {**values, "init": "kmeans"})[-1]
    widest = np.sqrt(data.Z.var(axis=0).mean()) or 1
    widths = [float(f"{width:.2g}") for width in widest * np.geomspace(1, 0.01, 14)]
    circles = [
        Mixture(np.full(k, 1 / k), hard.centres, np.full(k, width**2), "spherical")
        for width in widths
    ]
    plane = ClusterPlane(data, thin=True)
    row = chosen_row(plane, values, expect(data.Z, circles[3])[0])
    traces = [
        *cell_traces(plane, hard.centres),
        *cluster_points(plane, hard.labels),
        centre_marks(plane, hard.centres),
    ]
    kmeans = plane.figure(traces, title="k-means", size=2.6)

    def frame(mixture: Mixture) -> Frame:
        r = expect(data.Z, mixture)[0]
        if mixture is fitted:
            differ = count(int(np.sum(r.argmax(axis=1) != hard.labels)), "point")
            caption = (
                "Started from k-means, the mixture learns a weight and a shape for each component. "
                f"In the end the two disagree on {differ} of {n:,}."
            )
            move, label = "Fit the mixture", "Fitted"
        else:
            label = f"σ = {num(np.sqrt(mixture.covariances[0]))}"
            shift = np.linalg.norm(maximise(data.Z, r, "spherical", 0).means - hard.centres, axis=1)
            caption = (
                f"Equal circles with {label} on k-means's centres: {percent(np.mean(r.max(axis=1) > SURE))} "
                f"of points go over {percent(SURE, 0)} to the nearest, and an M step would move no "
                f"mean by more than {num(shift.max())}. As σ shrinks, EM becomes k-means."
            )
            move = "Make equal circles" if mixture is circles[0] else "Shrink the circles"
        soft = picture(plane, mixture, r, row, click=pick_point(data), title="Mixture", size=1.15)
        view = Across(
            [
                soft,
                Down(
                    [
                        kmeans,
                        replace(
                            responsibilities(data, mixture, row)[1],
                            title=f"Row {data.rows[row]} (ringed)",
                            size=1.1,
                        ),
                    ]
                ),
            ]
        )
        return Frame(caption, view, move=move, code=[expect, assign_points], label=label)

    def script() -> Script:
        lines = f"""hard = KMeans({k}, random_state={values["start"]}).fit(X)
soft = {written(build(data, {**values, "init": "kmeans"}))}.fit(X)
print("They disagree on", np.sum(hard.labels_ != soft.labels_), "points")

weights = np.full({k}, 1 / {k})
for sigma in {written(widths)}:
    circles = Mixture(weights, hard.cluster_centers_, np.full({k}, sigma**2), "spherical")
    r, _ = expect(X, circles)
    print(f"sigma = {{sigma}}: {{np.mean(r.max(axis=1) > {SURE}):.1%}} of points are over {SURE:.0%} sure")"""
        return script_with_extra(data, values, lines, Mixture, expect)

    return Run(
        [fitted, *circles],
        frame,
        notes=[*added, *notes(plane), "Click a point to work it out."],
        pace=1,
        script=script,
    )


TIMELINE = Timeline(
    "kmeans",
    "k-means",
    replace(any_table("uneven", Needs.most_rows), axes=(2, 2)),
    lambda data: [
        COMPONENTS,
        START,
        COVARIANCE,
        FLOOR,
        TOLERANCE,
        point_setting(data),
        *extra_settings(data),
    ],
    play,
)
