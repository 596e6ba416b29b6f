"""The settings that choose and prepare the data, for any timeline."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from chalkstep.data.catalogue import SOURCES, Source, Task
from chalkstep.data.columns import Proposal, is_target, propose
from chalkstep.data.dataset import (
    Dataset,
    Recipe,
    Unsuitable,
    class_names,
    numeric_columns,
    prepare,
)
from chalkstep.figures.text import count, elide
from chalkstep.lessons.kit.lesson import Needs
from chalkstep.lessons.kit.link import Link
from chalkstep.lessons.kit.settings import Choice, Number

OWN, NONE = "own", "(none)"
# These follow the user from page to page.
SHARED = ("data", "n", "noise", "seed", "label", "x", "y", "test", "scale")
DATA_SETTINGS = (*SHARED, "use", "positive")

SIZE = Number("n", "Points", 300, 10, 3000, 10)
NOISE = Number("noise", "Noise", 0.2, 0.0, 0.6, 0.01)
SEED = Number(
    "seed", "Data seed", 0, 0, 9999, typed=True, folded=True,
    help="Decides the made-up points, the test rows and any sample.",
)  # fmt: skip
SCALE = Choice(
    "scale", "Scaling", "auto",
    {"auto": "Automatic", "none": "None", "standard": "Standardise", "minmax": "0 to 1"},
    help="Automatic standardises when one feature is over three times as spread out as another.",
)  # fmt: skip
_USES = {"plotted": "Plotted features", "all": "All features"}


@dataclass(frozen=True, eq=False)
class OwnTable:
    """A visitor's table. It lives in their session and nowhere else."""

    name: str
    table: pd.DataFrame
    notes: tuple[str, ...] = ()

    @cached_property
    def proposal(self) -> Proposal:
        return propose(self.table)

    @cached_property
    def fingerprint(self) -> str:
        cells = pd.util.hash_pandas_object(self.table).to_numpy().tobytes()
        return hashlib.sha256(repr(dict(self.table.dtypes)).encode() + cells).hexdigest()


def suits(source: Source, needs: Needs) -> bool:
    right_task = "cluster" in needs.tasks or source.task in needs.tasks
    return right_task and source.numbers >= needs.axes[0] and (source.text or not needs.categories)


def choose_data(link: Link, needs: Needs, own: OwnTable | None) -> Dataset:
    key = _choose_source(link, needs, own)
    seed, left_out = link.read(SEED), {}
    if key == OWN and own:
        table, left_out, best = own.table, own.proposal.left_out, []
        label, task = _choose_label(link, needs, own)
    else:
        source = SOURCES[key]
        made = source.shelf == "shape"
        noise = replace(NOISE, hidden=key == "uniform")
        table = source.load(link.read(SIZE), link.read(noise), seed) if made else source.load()
        label = None if source.task == "cluster" else table.columns[-1]
        task, best = source.task if source.task in needs.tasks else "cluster", list(source.plotted)

    numeric = [name for name in numeric_columns(table) if name != label]
    best = best or sorted(numeric, key=lambda name: name in left_out)
    plotted = _choose_axes(link, needs, numeric, best)
    usable = [c for c in table.columns if c != label and (needs.text or c in numeric)]
    everything = [name for name in usable if name in plotted or name not in left_out]
    use = needs.use[0] if plotted else "all"
    if len(needs.use) > 1 and plotted and len(everything) > len(plotted):
        options = {option: _USES[option] for option in ("plotted", "all")}
        use = link.read(Choice("use", "The model learns from", use, options))
    features = everything if use == "all" else plotted
    if not features:
        raise Unsuitable("This table has no column to learn from besides its label.")

    recipe = Recipe(
        task,
        label,
        tuple(features),
        tuple(plotted),
        seed=seed,
        keep_gaps=needs.gaps,
        most_rows=needs.most_rows,
    )
    if needs.two_classes and task == "classify":
        classes = class_names(table[label].dropna())[1]
        if len(classes) > 2:
            options = {name: name for name in classes}
            choice = Choice("positive", "Class to pick out", classes[-1], options, per_data=True)
            recipe = replace(recipe, positive=link.read(choice))
    if needs.split and task != "cluster":
        share = 0.3 if len(table) >= 30 else 0.0
        test = Number(
            "test",
            "Test share",
            share,
            0.0,
            0.5,
            0.05,
            per_data=True,
            folded=True,
            help="Rows held back from training, to judge the model on.",
        )
        recipe = replace(recipe, test_share=link.read(test))
    if needs.scale:
        recipe = replace(recipe, scaling=link.read(SCALE))

    data = prepare(table, recipe)
    unused = [name for name in table.columns if name != label and name not in features]
    if unused and use == "all":
        reasons = [f"{name} ({left_out.get(name, 'text')})" for name in unused]
        data.notes.append(f"Left out: {', '.join(elide(reasons, 5))}.")
    elif unused:
        data.notes.append(f"The model sees only the {count(len(plotted), 'plotted feature')}.")
    return data


def _choose_source(link: Link, needs: Needs, own: OwnTable | None) -> str:
    options = {key: source.title for key, source in SOURCES.items() if suits(source, needs)}
    key = link.read(
        Choice("data", "Data", needs.default, options | ({OWN: own.name} if own else {}))
    )
    asked, shown = link.texts.get("data", key), SOURCES[needs.default].title
    if asked != key and asked in SOURCES:
        link.problems["data"] = (
            f"{SOURCES[asked].title} does not suit this view, so it shows {shown}."
        )
    elif asked != key and asked == OWN:
        link.problems["data"] = (
            f"This link was made with an uploaded table, which links do not carry. It shows {shown} "
            "until you upload the table."
        )
    return key


def _choose_label(link: Link, needs: Needs, own: OwnTable) -> tuple[str | None, Task]:
    table, proposed = own.table, own.proposal.label
    numeric, clustering = numeric_columns(table), "cluster" in needs.tasks
    if clustering and proposed in numeric:
        useful = [name for name in numeric if name not in own.proposal.left_out]
        proposed = None if len(useful) <= 2 or is_target(table[proposed]) else proposed
    options = {name: name for name in [*table.columns, NONE]}
    hint = "The column to predict. Clustering leaves it out."
    label = link.read(Choice("label", "Label", proposed or NONE, options, per_data=True, help=hint))
    if label == NONE:
        if not clustering:
            raise Unsuitable("This lesson needs a label. Choose one under Data, or try k-means.")
        return None, "cluster"
    is_number = label in numeric
    if (
        is_number
        and "regress" in needs.tasks
        and ("classify" not in needs.tasks or is_target(table[label]))
    ):
        return label, "regress"
    if "classify" in needs.tasks:
        return label, "classify"
    if not clustering:
        raise Unsuitable(f"This view predicts a number, and {label} is text. Choose another label.")
    return label, "cluster"


def _choose_axes(link: Link, needs: Needs, numeric: list[str], best: list[str]) -> list[str]:
    fewest, most = needs.axes
    if len(numeric) < fewest:
        raise Unsuitable(
            f"This view plots {count(fewest, 'column')} of numbers, and besides its label the table "
            f"has {len(numeric) or 'none'}."
        )
    plotted: list[str] = []
    for name, title in [("x", "Across"), ("y", "Up")][: min(most, len(numeric))]:
        options = {column: column for column in numeric if column not in plotted}
        default = next(column for column in [*best, *numeric] if column in options)
        options |= {NONE: NONE} if plotted and fewest < 2 else {}
        choice = Choice(
            name,
            f"Feature: {title.lower()}",
            default,
            options,
            per_data=True,
            folded=len(numeric) <= most,
        )
        plotted.append(link.read(choice))
    return [name for name in plotted if name != NONE]
