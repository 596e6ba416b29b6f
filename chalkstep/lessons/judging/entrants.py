"""Choosing among the other lessons' contenders, each with its own settings."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from algorithms.base import Estimator
from algorithms.stopping import Solver
from chalkstep.data.dataset import Unsuitable
from chalkstep.figures.text import listing
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.lesson import Contender
from chalkstep.lessons.kit.settings import Choice, Setting, Values

NOBODY = "none"
STOPS = {
    "max_iter": "stopped at the step limit in at least one fit, before converging",
    "diverged": "diverged in at least one fit: lower the learning rate",
    "collapsed": "stopped early, as a component collapsed to no width",
}


@dataclass(frozen=True)
class Entrant:
    """A contender, with a value for each of its settings."""

    contender: Contender
    values: Values

    @property
    def title(self) -> str:
        return self.contender.title

    @property
    def model(self) -> Any:
        """Unfitted."""
        return self.contender.build(self.values)

    @property
    def described(self) -> list[str]:
        """Each setting, such as "k = 5"."""
        return [
            f"{s.name.replace('_', ' ')} = {shown}"
            for s in self.contender.settings
            for value in [self.values[s.name]]
            for shown in [s.options[value].lower() if isinstance(s, Choice) else s.write(value)]
        ]

    def with_first(self, value: Any) -> Entrant:
        """With another value for the setting that is tuned."""
        return replace(self, values={**self.values, self.contender.settings[0].name: value})


@dataclass(frozen=True)
class Slot:
    """A place for one model. In a link, `name=knn` picks it and `name-knn-k=3` sets it."""

    name: str
    kind: type
    default: str
    label: str = "Model"

    def choice(self, *, optional: bool = False, **more: Any) -> Choice:
        options = {key: contender.title for key, contender in contenders(self.kind).items()}
        options = {NOBODY: "None", **options} if optional else options
        return Choice(self.name, self.label, self.default, options, **more)

    def settings(self, first: int = 0) -> list[Setting]:
        """Those of every contender, from its `first` on. Each applies when that one is chosen."""
        return [
            replace(setting, name=self._name(key, setting), when=(self.name, key), folded=False)
            for key, contender in contenders(self.kind).items()
            for setting in contender.settings[first:]
        ]

    def entrant(self, values: Values) -> Entrant:
        contender = contenders(self.kind)[values[self.name]]
        return Entrant(
            contender,
            {
                s.name: values.get(self._name(contender.key, s), s.default)
                for s in contender.settings
            },
        )

    def _name(self, key: str, setting: Setting) -> str:
        return f"{self.name}-{key}-{setting.name}"


@cache
def contenders(kind: type) -> dict[str, Contender]:
    """Of one kind, by key, in teaching order. Call it only once every lesson has been imported."""
    return {
        variant.key: variant
        for lesson in all_lessons().values()
        for contender in lesson.contenders
        if isinstance(contender.build({s.name: s.default for s in contender.settings}), kind)
        for variant in _variants(contender)
    }


@contextmanager
def fitting(entrant: Entrant) -> Iterator[None]:
    """Inside this, what a model cannot do becomes a message on the page."""
    try:
        yield
    except Unsuitable:
        raise
    except ValueError as error:
        raise Unsuitable(f"{entrant.title} cannot be fitted on these rows. {error}") from None


def troubles(models: Iterable[Estimator]) -> set[str]:
    """Why any of these fitted models stopped short."""
    return {model.stop_ for model in models if isinstance(model, Solver)} & STOPS.keys()


def stop_notes(found: Mapping[str, set[str]]) -> list[str]:
    """`found` holds each model's troubles, by its name."""
    return [
        f"{listing(names)} {words}."
        for stop, words in STOPS.items()
        if (names := [name for name, stops in found.items() if stop in stops])
    ]


def refit_remark(models: Iterable[Estimator]) -> str:
    """To end a caption with. A fit on all the rows can stop short though no fold's did."""
    return " A fit on all the training rows did not converge." * bool(troubles(models))


def _variants(contender: Contender) -> list[Contender]:
    """A choice that decides which other settings apply, such as a kernel, gives a model an option.

    Every setting then depends on one choice alone: that of the model.
    """
    deciding = {setting.when[0] for setting in contender.settings if setting.when}
    choice = next((s for s in contender.settings if s.name in deciding), None)
    if not isinstance(choice, Choice):
        return [contender]

    def variant(option: str, title: str) -> Contender:
        others = [s for s in contender.settings if s is not choice]
        return replace(
            contender,
            key=f"{contender.key}-{option}",
            title=f"{contender.title} ({title})",
            settings=[s for s in others if not s.when or option in s.when[1:]],
            build=lambda values: contender.build(
                {s.name: s.default for s in others} | {**values, choice.name: option}
            ),
        )

    return [variant(option, title) for option, title in choice.options.items()]
