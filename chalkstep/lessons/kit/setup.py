"""From a link to a run: the one road that pages, tests and benchmarks all take."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.data.own import OwnTable
from chalkstep.lessons.kit.data_choice import OWN, choose_data
from chalkstep.lessons.kit.lesson import Lesson, Run, Timeline
from chalkstep.lessons.kit.link import Link
from chalkstep.lessons.kit.settings import Choice


@dataclass(frozen=True)
class Setup:
    timeline: Timeline
    link: Link
    data: Dataset | None
    refusal: str  # Why the data cannot be used, if it cannot.
    id: str  # The same for any two setups that give the same frames.
    own: OwnTable | None = None  # The visitor's table, if the run is on it.

    def run(self) -> Run[Any]:
        """Raises Unsuitable, with a message for the user, if there is nothing to show."""
        if self.refusal:
            raise Unsuitable(self.refusal)
        run = self.timeline.play(self.data, self.link.values)
        return replace(run, notes=[*(self.data.notes if self.data else []), *run.notes])


def set_up(lesson: Lesson, texts: Mapping[str, str], own: OwnTable | None = None) -> Setup:
    link = Link(texts)
    titles = {timeline.key: timeline.title for timeline in lesson.timelines}
    key = link.read(Choice("timeline", "View", lesson.timelines[0].key, titles, hidden=True))
    timeline = next(timeline for timeline in lesson.timelines if timeline.key == key)
    data: Any = None
    refusal = ""
    try:
        data = choose_data(link, timeline.needs, own) if timeline.needs else None
        link.read_all(timeline.settings(data) if callable(timeline.settings) else timeline.settings)
    except Unsuitable as reason:
        refusal = str(reason)
    own = own if link.values.get("data") == OWN else None
    table = own.id if own else ""
    identity = hashlib.sha256(f"{lesson.path}?{link.query}#{table}".encode()).hexdigest()[:32]
    return Setup(timeline, link, data, refusal, identity, own)
