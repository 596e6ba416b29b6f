"""What the quiz asks before each kind of k-means step."""

import numpy as np

from algorithms.base import Floats
from algorithms.distances import euclidean
from algorithms.kmeans import Assign, Draw, Move
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import as_shown
from chalkstep.figures.text import count, num, point
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, DataRow
from chalkstep.lessons.kit.clustering import pick_centre, squared_distance_ask
from chalkstep.lessons.kit.quizzing import MOST_TYPED, by_eye
from chalkstep.lessons.kmeans.working import BY_HAND, NOT_DIVIDED, farthest_mover, shifts


def draw(plane: Plane, step: Draw) -> Ask:
    data, number = plane.data, len(step.centres)
    reach = euclidean(step.centres[:-1], data.Z).min(axis=0)
    if len(plane.shown) == len(reach) and by_eye(plane, -reach):
        # The sizes and the table on screen are those of the draw before.
        prompt = (
            f"With centre {number - 1} in place, click the point likeliest to be centre {number}."
        )
        return Ask(prompt, DataRow([int(data.rows[reach.argmax()])]))
    own, total = reach[step.row], np.sum(reach**2)
    return Ask(
        f"Row {data.rows[step.row]} is {own:.5g} from its nearest centre. Over all rows, such "
        f"distances have squares that add up to {total:.5g}. What is its chance of being centre {number}?",
        Amount(step.chances[step.row]),
    )


def assign(plane: Plane, step: Assign, row: int) -> Ask | None:
    data, own = plane.data, step.labels[row]
    if not step.stop and by_eye(plane, euclidean(data.Z[[row]], step.centres)[0]):
        prompt = f"Click the centre that row {data.rows[row]} (ringed) will join."
        return Ask(prompt, pick_centre(plane, step.centres, [own]))
    names = f"Row {data.rows[row]} (ringed)", f"centre {own + 1}"
    return squared_distance_ask(data, names, data.Z[row], step.centres[own])


def move(plane: Plane, step: Move, before: Floats) -> Ask | None:
    data, c = plane.data, farthest_mover(step, before)
    members, (old, new) = (
        data.X[step.labels == c],
        data.scaler.undo(np.array([before, step.centres])),
    )
    axis = max(data.axes, key=lambda axis: abs(step.centres[c, axis] - before[c, axis]))
    if abs(new[c, axis] - old[c, axis]) < 0.01 or np.abs(members).max() > MOST_TYPED / len(members):
        return None
    if len(data.X) <= BY_HAND and data.X.shape[1] == 2 and np.all(as_shown(members) == members):
        boxes = [Amount(new[c, axis], name=data.numeric[axis]) for axis in data.axes]
        return Ask(f"Centre {c + 1} is at {point(old[c])}. Where will it move to?", Amounts(boxes))
    if len(np.unique(step.labels)) == len(before) and by_eye(plane, -shifts(step, before), 3):
        return Ask("Click the centre that will move farthest.", pick_centre(plane, before, [c]))
    total = members[:, axis].sum()
    slips = {NOT_DIVIDED: total} if abs(total - new[c, axis]) > 0.1 * abs(total) + 0.1 else {}
    return Ask(
        f"Cluster {c + 1} has {count(len(members), 'point')}, whose {data.numeric[axis][:40]} adds "
        f"up to {num(total, 4)}. Where will its centre move to on that axis?",
        Amount(new[c, axis], slips),
    )
