"""Trees and forests take several classes as they are. Boosting grows a tree for each class."""

from typing import Any

import numpy as np

from algorithms import DecisionTreeClassifier, GradientBoostingClassifier, RandomForestClassifier
from algorithms.base import Floats
from algorithms.log_loss import softmax
from algorithms.trees.boosting import shrunken_step
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.panels import Across, Down, Row, Table
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, fixed, point
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.query import QUERY_KEY, query_mark, query_moves, query_row, query_setting
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.multiclass import quiz
from chalkstep.lessons.multiclass.bars import class_bars
from chalkstep.lessons.multiclass.model import NEEDS, for_several_classes

DEPTH, FOREST, ROUNDS, RATE = 3, 10, 4, 0.3
UNCHANGED = [
    "A tree needs no change: each leaf counts its rows of every class, and names the commonest.",
    f"Nor does a forest: each of its {FOREST} trees gives every class a share, and they are averaged.",
]


@for_several_classes
def play(data: Dataset, values: Values) -> Run[int]:
    place = query_row(data, values)
    plane, query = Plane(data, equal=True, cells=140, include=place), data.scaler.apply(place)[None]
    traces = [*plane.points, query_mark(place)]
    look = {"legend": [*plane.legend, QUERY_KEY], "size": 1.3, **query_moves(plane, place, place)}
    plans: list[tuple[str, Any]] = [
        ("Grow one tree", DecisionTreeClassifier(max_depth=DEPTH)),
        ("Grow a forest", RandomForestClassifier(FOREST, max_depth=DEPTH, random_state=0)),
    ]
    for n in range(1, ROUNDS + 1):
        boosted = GradientBoostingClassifier(n_estimators=n, learning_rate=RATE, max_depth=DEPTH)
        plans.append((f"Boost: round {n}", boosted))

    def frame(i: int) -> Frame:
        move, model = plans[i]
        p, ask = model.fit(data.Z, data.y).predict_proba(query)[0], None
        if i < len(UNCHANGED):
            caption, columns, code = UNCHANGED[i], {"p": p}, [type(model).predict_proba]
        else:
            before, after = np.vstack([model.start_, *model.staged_scores(query)])[-2:]
            columns = {
                "Score before": before,
                "Its new tree adds": after - before,
                "Score": after,
                "p": p,
            }
            caption, code = _boosting_caption(model), [shrunken_step, softmax]
            ask = quiz.about_boosting(data.classes, len(model.trees_), after, before)
        rows = [
            Row(
                [style.key(c, name), *(fixed(column[c]) for column in columns.values())],
                mark="best" * bool(c == p.argmax()),
            )
            for c, name in enumerate(data.classes)
        ]
        side = [
            Table(["Class", *columns], rows, title=f"At the query {point(place)}", size=0.6),
            class_bars(data.classes, p, "p", np.ones(1)),
        ]
        picture = plane.painted(model.predict(plane.grid), traces, **look)
        return Frame(caption, Across([picture, Down(side)]), move=move, code=code, ask=ask)

    note = f"Trees are up to {DEPTH} deep. Boosting's learning rate is {RATE}. Ties go to the earlier class."
    return Run(
        range(len(plans)),
        frame,
        notes=[*plane.notes(painted=True), note],
        pace=2,
        script=lambda: _script(plans, query),
    )


def _script(plans: list[tuple[str, Any]], query: Floats) -> Script:
    (_, tree), (_, forest), *_, (_, boosted) = plans
    return Script(
        f"""tree = {written(tree)}
forest = {written(forest)}
boosted = {written(boosted)}
query = {written(query)}
for model in (tree, forest, boosted):
    p = model.fit(X, y).predict_proba(query)[0]
    print(type(model).__name__, "gives p =", p.round(3).tolist())
print("Trees in each round of boosting:", len(boosted.trees_[0]))"""
    )


def _boosting_caption(model: GradientBoostingClassifier) -> str:
    return (
        f"Boosting does change: each round grows {len(model.trees_[-1])} trees, one for each class's "
        f"score, which makes {sum(map(len, model.trees_))} after {count(len(model.trees_), 'round')}. "
        "A softmax turns the scores into the probabilities p."
    )


TIMELINE = Timeline("trees", "Trees", NEEDS, lambda data: [query_setting(data)], play)
