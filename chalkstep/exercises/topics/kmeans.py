"""Exercises on k-means."""

import numpy as np
import pandas as pd

from algorithms import KMeans
from algorithms.kmeans import Move
from chalkstep.exercises.kinds import Kind, Part, Question, Topic
from chalkstep.figures.panels import formula
from chalkstep.figures.text import num, point
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask


def move_a_centre(rng: np.random.Generator) -> Question | None:
    X = rng.integers(1, 10, (6, 2))
    if len(np.unique(X, axis=0)) < len(X):
        return None
    start = X[:2]
    move = next(step for step in KMeans(2, init=start).steps(X) if isinstance(step, Move))
    members = X[move.labels == 0]
    if len(members) < 2:
        return None
    forgot = "That is the sum. Divide by the number of points in the cluster."
    boxes = [
        Amount(mean, {forgot: total}, name=name)
        for name, mean, total in zip(["x1", "x2"], move.centres[0], members.sum(0), strict=True)
    ]
    working = [
        rf"x_{j + 1} = \frac{{{' + '.join(map(num, column))}}}{{{len(column)}}} = {boxes[j].text}"
        for j, column in enumerate(members.T)
    ]
    centres = ";".join(f"{x},{y}" for x, y in start)
    part = Part(
        Ask("Where is centre 1 after one round?", Amounts(boxes)),
        "Give each point to its nearer centre, then average each feature over cluster 1.",
        [formula(*working)],
        f"kmeans?data=own&scale=none&init=placed&centres={centres}&step=2",
    )
    given = f"k-means starts at {point(start[0])} and {point(start[1])}. A tie goes to centre 1."
    return Question(
        [given], [part], table=pd.DataFrame(X, columns=["x1", "x2"]), plane=("x1", "x2")
    )


TOPIC = Topic("kmeans", [Kind("move", "Move a centre", move_a_centre)], [])
