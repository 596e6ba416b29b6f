"""The settings that choose and prepare the data, for any timeline."""

from dataclasses import replace
from functools import lru_cache

from chalkstep.data.catalogue import SOURCES, Source, Task
from chalkstep.data.columns import Proposal
from chalkstep.data.dataset import Dataset, Recipe, Unsuitable, numeric_columns
from chalkstep.data.own import OwnTable
from chalkstep.data.reading.model import listed
from chalkstep.figures.text import count
from chalkstep.lessons.kit.lesson import Needs
from chalkstep.lessons.kit.link import Link
from chalkstep.lessons.kit.settings import Choice, Number, Switch

OWN, NONE = "own", "(none)"
# These follow the user from page to page.
SHARED = ("data", "n", "noise", "seed", "label", "x", "y", "test", "scale", "encode", "fill")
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
    help="To standardise is to give each feature mean 0 and standard deviation 1. Automatic does "
    "so when one feature is over three times as spread out as another.",
)  # fmt: skip
ENCODE = Switch(
    "encode", "Turn text into numbers", True, per_data=True,
    help="A column of 0 and 1 for each category in the training rows. Otherwise text "
    "columns are left out.",
)  # fmt: skip
FILL = Switch(
    "fill", "Fill missing cells", True, per_data=True,
    help="With the median or the commonest value. Otherwise their rows are left out. A row that "
    "lacks its label or a plotted feature is always left out.",
)  # fmt: skip
_USES = {"plotted": "Plotted features", "all": "All features"}


def suits(source: Source, needs: Needs) -> bool:
    right_task = "cluster" in needs.tasks or source.task in needs.tasks
    return right_task and source.numbers >= needs.axes[0] and (source.text or not needs.categories)


def choose_table(link: Link, needs: Needs, own: OwnTable | None) -> OwnTable:
    """The visitor's table, or a built-in one in the same form, ready to become theirs."""
    key = _choose_source(link, needs, own)
    seed = link.read(SEED)
    if key == OWN and own:
        return own
    if SOURCES[key].shelf != "shape":
        return _built_in(key)
    noise = replace(NOISE, hidden=key == "uniform")
    return _built_in(key, link.read(SIZE), link.read(noise), seed)


@lru_cache(maxsize=64)  # Each has at most a few thousand rows.
def _built_in(key: str, *shape: float) -> OwnTable:
    source = SOURCES[key]
    table = source.load(*shape)
    label = None if source.task == "cluster" else table.columns[-1]
    return OwnTable(source.title, table, chosen=Proposal(label, {}), plotted=source.plotted)


def choose_data(link: Link, needs: Needs, own: OwnTable | None) -> Dataset:
    source = choose_table(link, needs, own)
    recipe = choose_recipe(link, needs, source)
    data, left_out = source.prepared(recipe), source.proposal.left_out
    unused = [name for name in source.table if name != recipe.label and name not in recipe.features]
    notes = list(data.notes)
    if unused and _use(link, needs, recipe.plotted) == "all":
        by_reason: dict[str, list[str]] = {}
        for name in unused:
            by_reason.setdefault(left_out.get(name, "text"), []).append(name)
        groups = [f"{listed(names, 3)} ({reason})" for reason, names in by_reason.items()]
        notes.append(f"Left out: {'; '.join(groups)}.")
    elif unused:
        notes.append(f"The model sees only the {count(len(recipe.plotted), 'plotted feature')}.")
    return replace(data, notes=notes)


def choose_recipe(link: Link, needs: Needs, source: OwnTable) -> Recipe:
    table, key = source.table, link.values["data"]
    if key == OWN:
        label, task = _choose_label(link, needs, source)
    else:
        label, task = source.proposal.label, SOURCES[key].task
        task = task if task in needs.tasks else "cluster"
    recipe = _choose_features(link, needs, source, Recipe(task, label, (), ()))
    recipe = replace(
        recipe, seed=link.values["seed"], keep_gaps=needs.gaps, most_rows=needs.most_rows
    )
    if needs.two_classes and label and task == "classify":
        classes = source.classes(label)
        if len(classes) > 2:
            options = {name: name for name in classes}
            choice = Choice("positive", "Class to pick out", classes[-1], options, per_data=True)
            recipe = replace(recipe, positive=link.read(choice))
    if needs.split and task != "cluster":
        share = 0.3 if len(table if source.before is None else source.before) >= 30 else 0.0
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
    return recipe


def _choose_features(link: Link, needs: Needs, source: OwnTable, recipe: Recipe) -> Recipe:
    table, left_out = source.table, source.proposal.left_out
    numeric = [name for name in numeric_columns(table) if name != recipe.label]
    plotted = tuple(_choose_axes(link, needs, numeric, source.best))
    features = [c for c in table if c != recipe.label and (c in plotted or c not in left_out)]
    if len(needs.use) > 1 and plotted and len(features) > len(plotted):
        options = {option: _USES[option] for option in ("plotted", "all")}
        link.read(Choice("use", "The model learns from", needs.use[0], options))
    if _use(link, needs, plotted) == "plotted":
        return replace(recipe, features=plotted, plotted=plotted)

    encode = fill = False
    if not needs.text and set(features) - set(numeric):
        # The built-in tables are known by their measurements.
        encode = link.read(replace(ENCODE, default=link.values["data"] == OWN or not numeric))
        features = [name for name in features if encode or name in numeric]
    if not needs.gaps and (source.gaps[features] > 0).drop(list(plotted)).any():
        fill = link.read(replace(FILL, default=link.values["data"] == OWN))
    if not features:
        raise Unsuitable("This table has no column to learn from besides its label.")
    return replace(recipe, features=tuple(features), plotted=plotted, encode=encode, fill=fill)


def _use(link: Link, needs: Needs, plotted: tuple[str, ...]) -> str:
    return link.values.get("use", needs.use[0]) if plotted else "all"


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
            f"This link was made with someone’s own table, which it does not carry. It shows "
            f"{shown} until you upload the table."
        )
    return key


def _choose_label(link: Link, needs: Needs, own: OwnTable) -> tuple[str | None, Task]:
    table, proposed = own.table, own.proposal.label
    numeric, clustering = numeric_columns(table), "cluster" in needs.tasks
    if needs.tasks == ("cluster",) and proposed in numeric and not own.chosen:
        useful = [name for name in numeric if name not in own.proposal.left_out]
        proposed = None if len(useful) <= 2 or own.is_target(proposed) else proposed
    options = {name: name for name in [*table.columns, NONE]}
    hint = "The column to predict. Clustering leaves it out."
    label = link.read(Choice("label", "Label", proposed or NONE, options, per_data=True, help=hint))
    if label == NONE:
        if not clustering:
            raise Unsuitable(
                "This lesson predicts a label, and the table has none. Choose one under Data."
            )
        return None, "cluster"
    is_number = label in numeric
    if (
        is_number
        and "regress" in needs.tasks
        and ("classify" not in needs.tasks or own.is_target(label))
    ):
        return label, "regress"
    if "classify" in needs.tasks and is_number and own.is_target(label):
        raise Unsuitable(
            f"This view predicts a class, and {label} is a quantity. If its numbers stand for "
            "classes, make it text on the Data page."
        )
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
