"""Two lessons' own runs, stepped together, with the first step at which they part."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from chalkstep.data.dataset import Dataset
from chalkstep.figures.diagram import Diagram
from chalkstep.figures.panels import Across, Button, Buttons, Down, Figure, Panel, Row, Table, Trace
from chalkstep.lessons.kit.asking import Ask, Pick
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.link import Link
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Values


@dataclass(frozen=True)
class Side:
    """`steps` are steps of `run`, lined up with the other side's. The shorter waits at its last."""

    title: str
    run: Run[Any]
    steps: Sequence[Any]


@dataclass(frozen=True)
class Verdict:
    """Whether the two algorithms differ at a step, a sentence on how, and marks for both plots."""

    differ: bool
    words: str
    marks: Sequence[Trace] = ()


def values_for(timeline: Timeline, data: Dataset, chosen: Values, **more: Any) -> Values:
    """Another lesson's settings: as chosen on this page, or in `more`, or else at its defaults."""
    link = Link({})
    link.read_all(timeline.settings(data) if callable(timeline.settings) else timeline.settings)
    return {**link.values, **chosen, **more}


def lockstep(
    sides: Sequence[Side],
    judge: Callable[[int], Verdict],
    notes: Sequence[str],
    *,
    agreeing: str,
    ask: Callable[[int, int], Ask | None],
    script: Callable[[], Script],
    pictures: int = 1,
    keep: Callable[[range], Sequence[int]] = list,
) -> Run[int]:
    """`judge` compares the two at a step, and `notes` say how. `keep` thins a long run.

    Until they part, the quiz asks the yes-or-no question `agreeing`. After that, `ask` is given the
    step in view and the next. The lessons' own questions are about panels that are not shown here.
    """
    judge, steps = cache(judge), range(max(len(side.steps) for side in sides))
    parting = next((i for i in steps if judge(i).differ), None)
    shown = sorted({*keep(steps), parting or 0})
    place = len(shown) - 1 if parting is None else shown.index(parting)
    jump = Button(
        "Go to the end" if parting is None else "Go to where they part", {"step": str(place)}
    )
    buttons = Buttons([Button("Go to the start", {"step": "0"}), jump], size=0)

    @cache
    def own_frame(side: int, i: int) -> Frame:
        return sides[side].run.frame(sides[side].steps[i])

    def question(i: int) -> Ask | None:
        if not i:
            return None
        if parting is not None and i <= parting:
            return Ask(agreeing, Pick(["yes", "no"], ["no" if i == parting else "yes"]))
        return ask(shown[shown.index(i) - 1], i)

    def frame(i: int) -> Frame:
        frames = [own_frame(s, min(i, len(side.steps) - 1)) for s, side in enumerate(sides)]
        leader = next(f for f, side in zip(frames, sides, strict=True) if i < len(side.steps))
        if parting is None or i < parting:
            state = "They never part" if i == steps[-1] else "Together so far"
        else:
            state = "They part here" if i == parting else f"They parted at step {place + 1}"
        columns = [
            Across(_pictures(own.view, pictures, judge(i).marks), title=side.title)
            for side, own in zip(sides, frames, strict=True)
        ]
        lines = [
            Row([side.title, own.caption], mark="tie" * (i == parting))
            for side, own in zip(sides, frames, strict=True)
        ]
        told = Table(["Run", "Its own account of this step"], lines, size=5)
        return Frame(
            f"{state}. {judge(i).words}",
            Down([Across(columns, size=3.4), Across([told, Down([buttons])])]),
            move=leader.move,
            code=list(dict.fromkeys(function for own in frames for function in own.code)),
            label="they part" if i == parting else leader.label,
            ask=question(i),
        )

    return Run(shown, frame, notes=notes, start=place, script=script)


def _pictures(view: Panel, most: int, marks: Sequence[Trace]) -> list[Panel]:
    """The first pictures of a view. Their clicks would set another page's settings, so they go."""
    found: list[Panel] = []
    for panel in list(_drawings(view))[:most]:
        if isinstance(panel, Figure):
            traces = [*marks, *panel.traces]
            found.append(replace(panel, traces=traces, click=None, handles=(), size=1))
        else:
            parts = [part | {"send": None} for part in panel.parts]
            found.append(replace(panel, parts=parts, size=1.4))
    return found


def _drawings(panel: Panel) -> Iterator[Figure | Diagram]:
    if isinstance(panel, Figure | Diagram):
        yield panel
    elif isinstance(panel, Across | Down):
        for inner in panel.panels:
            yield from _drawings(inner)
