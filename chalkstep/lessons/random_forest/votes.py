"""Every tree's answer for one point, and the forest's."""

import math
from functools import partial

import numpy as np

from algorithms.base import Floats
from algorithms.trees.forest import average_answer
from algorithms.trees.many import leaves_reached
from algorithms.trees.model import most_likely
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style, tex
from chalkstep.figures.charts import axis, axis_around, chart, counting_axis, dots, line
from chalkstep.figures.panels import Across, Down, Figure, Handles, Row, Table, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import equals
from chalkstep.figures.text import count, fixed, num
from chalkstep.figures.trees.words import shortened
from chalkstep.lessons.ensembles.member import opener
from chalkstep.lessons.ensembles.quiz import running_mean, typed
from chalkstep.lessons.ensembles.scripts import script
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.query import QUERY_KEY, query_mark, query_moves, query_row, query_setting
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.random_forest.model import NEEDS, Forest, grown, settings
from chalkstep.lessons.random_forest.picture import ForestPicture


def play(data: Dataset, values: Values) -> Run[int]:
    forest, numbers = grown(data, values)[0], query_row(data, values)
    trees, plane = forest.trees_, Plane(data, include=numbers[data.axes])
    picture = ForestPicture(plane, trees, numbers)
    leaves = leaves_reached(trees, picture.surface.row[:, None], np.ones((len(trees), 1), bool))[
        :, 0
    ]
    answers = np.array([tree.value[leaf] for tree, leaf in zip(trees, leaves, strict=True)])
    tally = _Mean(answers) if data.task == "regress" else _Ballot(data, answers)
    level = answers.mean() if data.task == "regress" else np.mean([plane.low[1], plane.high[1]])
    place = np.append(numbers[data.axes], level)[:2]
    look = {"legend": [*plane.legend, QUERY_KEY], **query_moves(plane, numbers, place)}
    # The forest is the same in every frame, so that stepping shows only whose turn it is.
    whole = picture.of_first(len(trees), [], **look)

    def frame(number: int) -> Frame:
        tree, leaf = trees[number - 1], leaves[number - 1]
        seen = picture.surface.leaves(tree).get(leaf)
        corners = (
            [] if seen is None else [seen.ravel()[[0, 1, 2, 1, 2, 3, 0, 3, 0, 1]].reshape(-1, 2)]
        )
        traces = [
            *plane.points,
            *whole.traces[:-1],
            plane.paths(corners, style.INK, 2),
            query_mark(place),
        ]
        title = f"The whole forest, and the query's leaf in tree {number}"
        worked = Across([formula(tally.formula(number)), opener(number)], size=0)
        return Frame(
            tally.caption(number),
            Across(
                [
                    plane.figure(traces, image=whole.image, title=title, size=1.15, **look),
                    Down([tally.figure(number), worked, tally.table(number)]),
                ]
            ),
            move=f"Ask tree {number}",
            code=[average_answer],
            label=f"tree {number}",
            ask=tally.question(number) if number > 1 else None,
        )

    notes = plane.notes(painted=False)[: len(plane.shown) < len(plane.xy)]
    if data.table.shape[1] > len(data.axes):
        notes.append("The plot is a slice through the query.")
    if data.table.shape[1] > len(data.numeric):
        notes.append("The query's text features take their commonest values.")
    if data.classes:
        notes.append(
            "A mixed leaf divides its tree's vote by its shares. A tie goes to the class listed first."
        )
    repeat = partial(_script, forest, picture.surface.row)
    return Run(range(1, len(trees) + 1), frame, notes=notes, start=-1, pace=0.4, script=repeat)


def _script(forest: Forest, row: Floats) -> Script:
    """`row` is the query as the trees hold it, with a number for each category."""
    categories = forest.trees_[0].task.data.categories
    query = [
        names[int(cell)] if names else cell for cell, names in zip(row, categories, strict=True)
    ]
    return script(
        forest,
        f"query = pd.DataFrame({written([query])}, columns=X.columns)",
        """answers = model.fit(X, y).tree_answers(query)[:, 0]
for number, answer in enumerate(answers, 1):
    print(f"Tree {number}:", answer.round(3))
print("Their mean:", answers.mean(axis=0).round(3))""",
    )


class _Ballot:
    """`answers` has each tree's share for each class."""

    def __init__(self, data: Dataset, answers: Floats) -> None:
        self.classes, self.answers, self.votes = data.classes, answers, most_likely(answers)
        across = math.ceil(math.sqrt(2 * len(answers)))
        down, self.x = np.divmod(np.arange(len(answers)), across)
        self.y, self.size = -down, min(30, 240 / across)
        self.axes = (
            axis("", -0.6, across - 0.4, visible=False),
            axis("", self.y.min() - 0.6, 0.6, visible=False),
        )
        self.picks = [Handles(self.x.tolist(), self.y.tolist(), {"step": "{i}"}, drag=False)]

    def caption(self, n: int) -> str:
        totals = self.answers[:n].sum(axis=0)
        winner, vote = most_likely(totals), self.votes[n - 1]
        share = self.answers[n - 1, vote]
        own = (
            f"votes for {self.classes[vote]}"
            if share == 1
            else f"gives {num(share)} of its vote to {self.classes[vote]}"
        )
        tied = np.isclose(totals, totals[winner]).sum() > 1
        verb = "takes the tie" if tied else "wins" if n == len(self.votes) else "leads"
        return (
            f"Tree {n} {own}. Overall, {self.classes[winner]} {verb}, with "
            f"{num(totals.item(winner))} of {count(n, 'vote')}."
        )

    def question(self, n: int) -> Ask | None:
        """A count of votes is easier to work from than their share."""
        totals = self.answers[: n - 1].sum(axis=0)
        leader = most_likely(totals)
        votes, own = totals.item(leader), self.answers[n - 1, leader]
        name, chosen = (shortened(self.classes[c], 30) for c in (leader, self.votes[n - 1]))
        whole = self.answers[n - 1].max() == 1
        cast = f"votes for {chosen}" if whole else f"gives {num(own)} of its vote to {name}"
        return typed(
            f"Tree {n} {cast}. What share of the votes, from 0 to 1, does {name} have now?",
            (votes + own) / n,
            lambda so_far, more: (so_far + more) / n,
            [votes, own],
            stale=votes / (n - 1),
        )

    def figure(self, n: int) -> Figure:
        cast = self.votes[:n].tolist()
        traces = [
            dots(self.x[n:], self.y[n:], style.FAINT, self.size / 2, "circle-open", edge_width=1),
            dots(
                self.x[:n],
                self.y[:n],
                list(map(style.colour, cast)),
                self.size,
                list(map(style.symbol, cast)),
            ),
            dots(
                self.x[n - 1 : n],
                self.y[n - 1 : n],
                style.INK,
                1.6 * self.size,
                "circle-open",
                edge_width=2,
            ),
        ]
        return chart(
            traces,
            *self.axes,
            handles=self.picks,
            title="Each tree's vote: click one to see its leaf",
            size=1.6,
        )

    def formula(self, n: int) -> str:
        totals = self.answers[:n].sum(axis=0)
        name, votes = tex.name(self.classes[most_likely(totals)]), totals.max()
        return (
            rf"P({name}) = \frac{{\text{{votes}}}}{{\text{{trees}}}} = "
            rf"\frac{{{num(votes)}}}{{{n}}} {equals(votes / n, np.divide, votes, n)}"
        )

    def table(self, n: int) -> Table:
        totals = self.answers[:n].sum(axis=0)
        lines = [
            Row(
                [
                    style.key(c, name),
                    num(self.answers[n - 1, c]),
                    num(totals[c]),
                    fixed(totals[c] / n),
                ],
                mark="best" if c == most_likely(totals) else "",
            )
            for c, name in enumerate(self.classes)
        ]
        return Table(
            ["Class", f"Tree {n}", "Votes so far", "Share"], lines, size=0 if len(lines) < 6 else 1
        )


class _Mean:
    """`answers` has each tree's number."""

    def __init__(self, answers: Floats) -> None:
        self.answers, self.numbers = answers, np.arange(len(answers)) + 1
        self.means = answers.cumsum() / self.numbers
        self.axes = counting_axis("tree", 1, len(answers)), axis_around("answer", answers)

    def caption(self, n: int) -> str:
        so_far = self.answers[:n]
        spread = f" They range from {num(so_far.min())} to {num(so_far.max())}." * (n > 1)
        return (
            f"Tree {n} answers {num(so_far[-1])}, so the mean of "
            f"{count(n, 'answer')} is {num(self.means[n - 1])}.{spread}"
        )

    def question(self, n: int) -> Ask | None:
        own = self.answers[n - 1]
        prompt = f"Tree {n} answers {num(own)}. What is the mean of the {n} answers?"
        return running_mean(prompt, self.means[n - 2], own, self.means[n - 1], n)

    def figure(self, n: int) -> Figure:
        x = self.numbers[:n]
        traces = [
            dots(x, self.answers[:n].astype("f4"), style.MUTED),
            line(x, self.means[:n].astype("f4"), style.ACCENT, 2.5),
        ]
        legend = [
            style.Key("a tree's answer", style.MUTED, "circle"),
            style.Key("the mean so far", style.ACCENT),
        ]
        return chart(traces, *self.axes, legend=legend, cursor=n, size=2)

    def formula(self, n: int) -> str:
        total = self.answers[:n].sum()
        mean = equals(self.means[n - 1], np.divide, total, n)
        return rf"\hat{{y}} = \frac{{\text{{sum}}}}{{\text{{trees}}}} = \frac{{{num(total)}}}{{{n}}} {mean}"

    def table(self, n: int) -> Table:
        lines = [
            Row(
                [
                    str(i + 1),
                    *map(fixed, [self.answers[i], self.means[i] * (i + 1), self.means[i]]),
                ],
                mark="best" * (i == n - 1),
            )
            for i in range(max(n - 5, 0), n)
        ]
        return Table(["Tree", "Answer", "Sum so far", "Mean so far"], lines)


TIMELINE = Timeline(
    "votes", "Votes", NEEDS, lambda data: [*settings(data), query_setting(data)], play
)
