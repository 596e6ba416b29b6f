"""One-vs-rest: a model for each class, their claims, and the highest score."""

from dataclasses import replace

import numpy as np

from algorithms import OneVsRestClassifier
from algorithms.one_vs_rest import count_claims
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.contours import hatching
from chalkstep.figures.panels import Across, Down, Panel, Row, Table, formula
from chalkstep.figures.text import count, elide, fixed, num, point
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.query import query_setting
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.multiclass import quiz
from chalkstep.lessons.multiclass.bars import class_bars
from chalkstep.lessons.multiclass.duels import WORKING_SIZE, Duels
from chalkstep.lessons.multiclass.model import (
    BASE_SETTINGS,
    WITH_SVM,
    base_model,
    for_several_classes,
)
from chalkstep.lessons.svm.model import tolerance

KEYS = [
    style.Key("unclaimed", style.FAINT, "square"),
    style.Key("contested (hatched)", style.MUTED),
]


@for_several_classes
def play(data: Dataset, values: Values) -> Run[int]:
    duels, k = (
        Duels(data, values, OneVsRestClassifier(base_model(values, tolerance(data)))),
        len(data.classes),
    )
    scores = duels.at_query
    winner, claims = int(duels.model.predict([duels.query])[0]), int(count_claims(scores[None])[0])

    def tables(done: int, best: int) -> list[Panel]:
        rows = [
            Row(
                [
                    duels.keys[c],
                    *([fixed(scores[c]), "yes" if scores[c] > 0 else "no"] if c <= done else "––"),
                ],
                mark="best" * (c == best),
            )
            for c in range(k)
        ]
        title = f"At the query {point(duels.place)}"
        return [
            Table(["Against the rest", "Score", "Claims it?"], rows, title=title, size=0.4),
            replace(class_bars(data.classes, scores[: done + 1], "score", scores), size=0.6),
        ]

    def frame(i: int) -> Frame:
        if i < k:
            verdict = f"so it {'claims' if scores[i] > 0 else 'does not claim'} it"
            return duels.frame(i, verdict, tables(i, i))
        highest, claimants = duels.on_grid.argmax(axis=1), count_claims(duels.on_grid)
        if i == k:
            groups = np.where(claimants == 1, highest, -1)
            picture = duels.combined(groups, [hatching(duels.plane, claimants > 1)], KEYS)
            caption = (
                "Each model claims the places that it scores above 0. Plain grey places have no claim, "
                f"and hatched ones have several. The query has {count(claims, 'claim')}."
            )
            working = rf"\text{{claims on the query}} = {claims}"
        else:
            picture = duels.combined(highest, [], [])
            caption = (
                f"The highest score wins everywhere, even if it is below 0, so the query is "
                f"{data.classes[winner]}. {duels.ending()}"
            )
            listed = r",\ ".join(elide([num(score) for score in scores], 5, r"\ldots"))
            working = rf"\max({listed}) = {num(scores[winner])}"
        models = rf"\text{{models}} = K = {k}"
        side = [
            formula(models, working, title="The combination", size=WORKING_SIZE),
            *tables(k, winner if i > k else -1),
        ]
        return Frame(
            caption,
            Across([picture, Down(side)]),
            move="Count the claims" if i == k else "Take the highest",
            code=[count_claims if i == k else OneVsRestClassifier.predict],
            ask=quiz.about_claims(scores)
            if i == k
            else quiz.about_the_highest(data.classes, scores),
        )

    return Run(
        range(k + 2),
        frame,
        notes=[*duels.notes, "Equal scores go to the class listed first."],
        pace=2,
        script=lambda: duels.script('print("Claims:", count_claims(scores)[0])', count_claims),
    )


TIMELINE = Timeline(
    "rest", "One-vs-rest", WITH_SVM, lambda data: [*BASE_SETTINGS, query_setting(data)], play
)
