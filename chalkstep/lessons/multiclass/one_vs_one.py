"""One-vs-one: a model for each pair of classes, their votes, and the breaking of ties."""

import numpy as np

from algorithms import OneVsOneClassifier
from algorithms.one_vs_one import count_votes, is_tied, sum_confidence, votes_with_confidence
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.contours import hatching
from chalkstep.figures.panels import Across, Down, Panel, Row, Table, formula
from chalkstep.figures.text import count, fixed, num, point
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.query import query_setting
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.multiclass import quiz
from chalkstep.lessons.multiclass.duels import WORKING_SIZE, Duels
from chalkstep.lessons.multiclass.model import (
    BASE_SETTINGS,
    WITH_SVM,
    base_model,
    for_several_classes,
)
from chalkstep.lessons.svm.model import tolerance

TIED_KEY = style.Key("tied (hatched)", style.MUTED)


@for_several_classes
def play(data: Dataset, values: Values) -> Run[int]:
    duels, k = (
        Duels(data, values, OneVsOneClassifier(base_model(values, tolerance(data)))),
        len(data.classes),
    )
    scores, m = duels.at_query, len(duels.steps)
    votes, confidence = count_votes(scores[None], k)[0], sum_confidence(scores[None], k)[0]
    winner, tied = int(duels.model.predict([duels.query])[0]), bool(is_tied(votes[None])[0])
    chosen = [
        s.positive if score > 0 else s.negative[0]
        for s, score in zip(duels.steps, scores, strict=True)
    ]

    def tables(i: int) -> list[Panel]:
        ballots = [
            Row(
                [duels.name(j), *([fixed(scores[j]), duels.keys[chosen[j]]] if j <= i else "––")],
                mark="best" * (j == i),
            )
            for j in range(m)
        ]
        so_far = np.bincount(chosen[: i + 1], minlength=k)
        leaders = "tie" if tied else "best"
        tally = [
            Row(
                [duels.keys[c], str(so_far[c]), fixed(confidence[c]) if i > m else "–"],
                mark=leaders * bool(votes[c] == votes.max())
                if i == m
                else "best" * (i > m and c == winner),
            )
            for c in range(k)
        ]
        return [
            Table(
                ["Model", "Score", "Votes for"],
                ballots,
                title=f"At the query {point(duels.place)}",
                size=0.5,
            ),
            Table(["Class", "Votes", "Scores for, less against"], tally, size=0.5),
        ]

    def frame(i: int) -> Frame:
        if i < m:
            return duels.frame(i, f"a vote for {data.classes[chosen[i]]}", tables(i))
        most = count(int(votes.max()), "vote")
        if i == m:
            tallies = count_votes(duels.on_grid, k)
            ties = is_tied(tallies)
            picture = duels.combined(
                np.where(ties, -1, tallies.argmax(axis=1)),
                [hatching(duels.plane, ties)],
                [TIED_KEY],
            )
            result = (
                f"{np.sum(votes == votes.max())} classes tie, with {most} each"
                if tied
                else f"{data.classes[winner]} wins, with {most}"
            )
            where = (
                "Hatched places are tied" if ties.any() else "No tied place is large enough to see"
            )
            caption = f"Each model casts one vote, and at the query {result}. {where}."
        else:
            picture = duels.combined(votes_with_confidence(duels.on_grid, k).argmax(axis=1), [], [])
            result = (
                f": here {data.classes[winner]}, at {num(confidence[winner])}"
                if tied
                else f", but the query has no tie and stays {data.classes[winner]}"
            )
            caption = (
                f"A tie goes to the class whose scores add up highest{result}. {duels.ending()}"
            )
        models = (
            rf"\text{{models}} = \frac{{K (K - 1)}}{{2}} = \frac{{{k} \times {k - 1}}}{{2}} = {m}"
        )
        return Frame(
            caption,
            Across(
                [
                    picture,
                    Down([formula(models, title="The combination", size=WORKING_SIZE), *tables(i)]),
                ]
            ),
            move="Count the votes" if i == m else "Break the ties",
            code=[count_votes, is_tied] if i == m else [sum_confidence, votes_with_confidence],
            ask=quiz.about_a_tie(data.classes, votes, scores)
            if i > m
            else quiz.about_votes(data.classes, votes),
        )

    note = (
        "A score above 0 votes for the class named first. A lasting tie goes to the earlier class."
    )
    lines = f"""print("Votes:", count_votes(scores, {k})[0].astype(int).tolist())
print("Scores for, less against:", sum_confidence(scores, {k})[0].round(3).tolist())"""
    return Run(
        [*thinned(range(m), 30, 15), m, m + 1],
        frame,
        notes=[*duels.notes, note],
        pace=2,
        script=lambda: duels.script(lines, count_votes, sum_confidence),
    )


TIMELINE = Timeline(
    "pairs", "One-vs-one", WITH_SVM, lambda data: [*BASE_SETTINGS, query_setting(data)], play
)
