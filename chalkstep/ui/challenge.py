"""A challenge: its goal, the lesson's player with only the free settings, and the score."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

from chalkstep.data.dataset import Unsuitable
from chalkstep.exercises import all_topics
from chalkstep.exercises.kinds import Challenge, Score
from chalkstep.exercises.markup import render
from chalkstep.figures.text import listing
from chalkstep.lessons.kit.lesson import Lesson
from chalkstep.lessons.kit.link import Link, parse_query
from chalkstep.lessons.kit.setup import Setup, set_up
from chalkstep.sharing import open_link
from chalkstep.ui import player, sheet
from chalkstep.ui.controls import widget
from chalkstep.ui.lesson_page import progress_bar
from chalkstep.ui.runs import job_for
from chalkstep.ui.visit import Visit


@dataclass(kw_only=True)
class Contest(Visit):
    """A visit of its own, which widgets, clicks and links can change only in the free settings."""

    challenge: Challenge
    place: Mapping[str, str]  # The part of the address that names the challenge.
    chosen: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    hidden: tuple[str, ...] = ("editing",)

    def follow(self, texts: Mapping[str, str]) -> None:
        self.chosen = {}
        self.change({"step": open_link(self.challenge.link).texts.get("step", ""), **texts})

    def change(self, texts: Mapping[str, str]) -> None:
        free, of_player = self.challenge.free, ("step", "quiz")
        self.chosen |= {name: text for name, text in texts.items() if name in free}
        allowed = (*free, *of_player, *self.place)
        self.refused = {name: text for name, text in texts.items() if name not in allowed}
        super().change({name: text for name, text in texts.items() if name in of_player})

    def set_up(self, lesson: Lesson) -> Setup:
        return set_up(lesson, {**open_link(self.challenge.link).texts, **self.chosen})

    def address(self, lesson: Lesson, setup: Setup) -> str:
        """An emptied setting is written too, or it would go back to the challenge's start."""
        texts = dict.fromkeys(setup.link.settings, "") | parse_query(setup.link.query)
        free = {name: text for name, text in texts.items() if name in self.challenge.free}
        return urlencode({**self.place, **free}, safe=",")

    def complaints(self, setup: Setup) -> list[str]:
        said, texts = list(setup.link.problems.values()), parse_query(setup.link.query)
        if fixed := [name for name, text in self.refused.items() if text != texts.get(name, "")]:
            said.append(f"This challenge does not let you change {listing(fixed)[:80]}.")
        return said


def show(link: Link) -> None:
    path, key = link.values["topic"], link.values["challenge"]
    challenge = next(one for one in all_topics()[path].challenges if one.key == key)
    lesson, page = open_link(challenge.link).lesson, f"challenges/{path}/{key}"
    contest = st.session_state.get("contest")
    if not contest or contest.page != page:
        contest = Contest(page=page, challenge=challenge, place=parse_query(link.query))
        contest.follow(st.query_params.to_dict())
        st.session_state["contest"] = contest
    setup = contest.set_up(lesson)
    controls, stage = st.columns([1, 3.6], gap="medium")
    with stage, progress_bar(), job_for(setup) as job:
        player.screen(contest, lesson, setup, None)
        player.feed(job)
        score = _score(challenge, setup)
    with controls:
        html = render("score.html", challenge=challenge, score=score)
        order = {"id": page, "html": html, "outcome": "first" if score.met else ""}
        sheet.component("score")(key="score", data=order)
        for name, setting in setup.link.settings.items():
            if name in challenge.free and not setting.hidden:
                widget(contest, setting, setup.link.values[name])
        st.button("Start again", on_click=contest.follow, args=({},))
        with st.expander("Hint"):
            st.text(challenge.hint)


def leave() -> None:
    st.session_state.pop("contest", None)


def _score(challenge: Challenge, setup: Setup) -> Score:
    try:
        return challenge.measure(setup)
    except Unsuitable as reason:
        return Score(False, str(reason))
