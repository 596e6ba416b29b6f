"""A lesson has timelines. Each turns data and settings into a run, and each step into a frame."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from algorithms.base import Estimator
from chalkstep.data.catalogue import Task
from chalkstep.data.dataset import Dataset
from chalkstep.figures.panels import Panel
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Setting, Values

SWEEP_PACE = 0.25


@dataclass(frozen=True)
class Download:
    label: str
    file_name: str
    text: str


@dataclass(frozen=True)
class Frame:
    caption: str  # One or two sentences, with this step's own numbers.
    view: Panel
    _: KW_ONLY
    move: str  # What leads to this frame, such as "Move centres": it names the button before it.
    code: Sequence[Callable[..., Any]]  # The functions of `algorithms` that ran.
    label: str = ""  # Beside the slider, such as "k = 7".
    downloads: Sequence[Download] = ()
    ask: Ask | None = None  # What the quiz asks while the frame before this one is on screen.


@dataclass(frozen=True)
class Run[T]:
    """After a change of setting, the frame in view is made and sent before all the others.

    So `frame` must work in any order, and work that only some frames need belongs inside it.
    """

    steps: Sequence[T]
    frame: Callable[[T], Frame]
    _: KW_ONLY
    notes: Sequence[str] = ()  # Small print: what the picture leaves out, and how ties are broken.
    start: int = 0  # The frame to open on; -1 is the last.
    pace: float = 1.4  # Seconds for each frame when playing.
    script: Callable[[], Script] | None = None  # None if there is no model to repeat yet.


@dataclass(frozen=True)
class Needs:
    """What a timeline can use. The data's widgets follow from it."""

    tasks: tuple[Task, ...]  # Any table can be clustered.
    default: str  # A key of SOURCES.
    _: KW_ONLY
    axes: tuple[int, int] = (2, 2)  # The fewest and the most numeric features that it plots.
    # Which features the model gets. The first is the default, and a second makes it a choice.
    use: tuple[Literal["plotted", "all"], ...] = ("plotted",)
    text: bool = False  # Takes text columns as they are.
    categories: bool = False  # Has no use for a table that is all measurements.
    gaps: bool = False  # Takes missing cells as they are.
    split: bool = True  # Can hold back test rows.
    scale: bool = True  # Is changed by the features' scales.
    two_classes: bool = False  # With more, one is set against the rest.
    most_rows: int = 20_000


@dataclass(frozen=True)
class Timeline:
    """`needs` is None for one that uses no table: its `play` is then given None."""

    key: str
    title: str
    needs: Needs | None
    settings: Sequence[Setting] | Callable[[Dataset], Sequence[Setting]]
    play: Callable[[Any, Values], Run[Any]]


@dataclass(frozen=True)
class Example:
    title: str
    watch: str  # What to look for.
    link: str  # What follows the "?".


@dataclass(frozen=True)
class Contender:
    """One of a lesson's classifiers or clusterers, for pages that validate or compare models."""

    key: str
    title: str
    settings: Sequence[Setting]  # The few that matter most. The first is the one to tune.
    build: Callable[[Values], Estimator]  # Unfitted, and seeded if it draws anything.
    text: bool = False  # Takes text columns and missing cells as they are.
    most_rows: int = 20_000


@dataclass(frozen=True)
class Lesson:
    path: str
    title: str
    section: str
    order: int
    summary: str  # One line, for the gallery.
    theory: str  # Markdown, folded away under the player.
    timelines: Sequence[Timeline]
    examples: Sequence[Example]
    contenders: Sequence[Contender] = ()
    cover: str = ""  # A link to the frame whose first picture stands in the gallery.
