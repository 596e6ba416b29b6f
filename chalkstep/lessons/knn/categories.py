"""Hamming distance: neighbours in a table of categories, where there is no plane."""

from dataclasses import replace

from algorithms.base import Step
from algorithms.distances import hamming
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures.panels import Across, Down, Row, Table, formula
from chalkstep.figures.text import exact, num
from chalkstep.lessons.kit.lesson import Frame, Needs, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Choice, Setting, Values
from chalkstep.lessons.knn.model import WEIGHTS, k_setting, model_for, tie_note
from chalkstep.lessons.knn.quiz import about_a_query
from chalkstep.lessons.knn.vote import Vote

MOST_VALUES, MOST_COLUMNS = 12, 12


def _categories(data: Dataset) -> dict[str, list[str]]:
    """The columns with few enough values to count as categories, and those values."""
    found = {name: column.unique() for name, column in data.table.items()}
    few = [name for name, values in found.items() if len(values) <= MOST_VALUES]
    if not few:
        raise Unsuitable(
            "Hamming distance compares categories, and every column here has more than "
            f"{MOST_VALUES} different values. Choose Play tennis, or another table of categories."
        )
    return {name: [exact(value) for value in found[name]] for name in few[:MOST_COLUMNS]}


def settings(data: Dataset) -> list[Setting]:
    choices = [
        # Labels are Markdown, so the user's own names stand in the options, which are not.
        Choice(f"q{i}", f"Query, feature {i}", values[-1 if i % 2 == 0 else 0],
               {value: f"{name}: {value}" for value in values}, per_data=True)
        for i, (name, values) in enumerate(_categories(data).items(), 1)
    ]  # fmt: skip
    return [k_setting(data), WEIGHTS, *choices]


def play(data: Dataset, values: Values) -> Run[Step]:
    names = list(_categories(data))
    cells = data.table[names].iloc[data.train].map(exact).to_numpy(object)
    query = [values[f"q{i}"] for i in range(1, len(names) + 1)]
    model = model_for(data, values, values["k"], "hamming").fit(cells, data.y[data.train])
    vote = Vote(data, model, query)

    def compared(i: int) -> list[str]:
        return [
            cell if cell == own else f"{cell}\u00a0≠"
            for cell, own in zip(cells[i], query, strict=True)
        ]

    def frame(step: Step) -> Frame:
        i = vote.worked_row(step)
        differs = [str(int(differ)) for differ in cells[i] != query]
        pairs = [Row(list(row)) for row in zip(names, query, cells[i], differs, strict=True)]
        heads = ["Feature", "Query", f"Row {vote.rows[i]}", "Differs"]
        working = (
            vote.answer_formula()
            if step is vote.answer
            else formula(
                rf"d = \frac{{{' + '.join(differs)}}}{{{len(names)}}} = {num(vote.distances[i])}",
                title="The share of features that differ",
            )
        )
        side = Down(
            [Table(heads, pairs, title=f"The query beside row {vote.rows[i]}"), working], size=1.8
        )
        made = vote.frame(step, Across([vote.table(step, names, compared), side]), hamming)
        return replace(made, ask=about_a_query(vote, step))

    def script() -> Script:
        asked = [
            next(
                cell
                for cell in data.table[name].astype(object).fillna("missing")
                if exact(cell) == text
            )
            for name, text in zip(names, query, strict=True)
        ]
        rows = "X" if len(names) == data.table.shape[1] else f"X[{written(names)}]"
        gaps = '.astype(object).fillna("missing")' * bool((cells == "missing").any())
        return vote.script(rows + gaps, written(asked), table=True)

    notes = ["≠ marks a cell that differs from the query.", tie_note(data)]
    if (cells == "missing").any():
        notes.append("A missing cell counts as one more category.")
    if left_out := data.table.shape[1] - len(names):
        notes.append(
            f"Columns left out: {left_out}. This view takes the first {MOST_COLUMNS} that have up to "
            f"{MOST_VALUES} different values."
        )
    return Run(vote.steps, frame, notes=notes, script=script)


TIMELINE = Timeline(
    "categories",
    "Categories",
    Needs(
        ("classify", "regress"),
        "play-tennis",
        axes=(0, 0),
        text=True,
        gaps=True,
        scale=False,
        categories=True,
    ),
    settings,
    play,
)
