"""The settings that the views share, and the tree that they describe."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from algorithms import C45Classifier, DecisionTreeClassifier, DecisionTreeRegressor, ID3Classifier
from algorithms.base import Ints, Step
from algorithms.trees.steps import AtNode
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.lessons.kit.lesson import Contender, Needs
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Choice, Ladder, Number, Points, Setting, Switch, Values

Model = DecisionTreeClassifier | DecisionTreeRegressor | C45Classifier

DEEPEST = 30
BY_HAND = 30  # Up to this many rows, a table is one to work by hand.
NEEDS = Needs(
    ("classify", "regress"), "moons",
    axes=(0, 2), use=("all", "plotted"), text=True, gaps=True, scale=False,
)  # fmt: skip

METHODS = {"cart": "CART", "id3": "ID3", "c45": "C4.5 (as J48)", "ratio": "Plain gain ratio"}
METHOD = Choice(
    "method", "Algorithm", "cart", METHODS,
    help="Plain gain ratio is ID3 with another score. C4.5 adds safeguards and pruning to that.",
)  # fmt: skip
_GREEDY, _C45 = ("method", "cart", "id3"), ("method", "c45")
CRITERION = Choice(
    "criterion", "Impurity", "gini", {"gini": "Gini", "entropy": "Entropy"}, when=("method", "cart")
)
DEPTH = Number("depth", "Greatest depth", DEEPEST, 1, DEEPEST)
MIN_LEAF = Number("min_leaf", "Fewest rows in a leaf", 1, 1, 50, when=_GREEDY, folded=True)
MIN_CASES = Number(
    "min_cases", "Fewest rows in two branches", 2, 1, 50, when=_C45, folded=True, help="J48's -M."
)
LIMITS = [
    Number("min_split", "Fewest rows to split", 2, 2, 100, when=_GREEDY, folded=True),
    MIN_LEAF,
    Number(
        "min_gain", "Least gain", 0.0, 0.0, 1e6, 0.01, typed=True, when=_GREEDY, folded=True,
        help="A split's gain, times its node's share of the rows, must reach this.",
    ),
    MIN_CASES,
    Choice(
        "weights", "Class weights", "equal", {"equal": "Every row counts 1", "balanced": "Balanced"},
        folded=True, help="Balanced makes every class weigh the same in all.",
    ),
]  # fmt: skip
CONFIDENCE = Ladder(
    "confidence", "Pruning confidence", 0.25, [0.001, 0.01, 0.05, 0.1, 0.25, 0.5], when=_C45,
    help="J48's -C. The smaller it is, the more is pruned.",
)  # fmt: skip
PRUNING = [
    Switch("prune", "Prune", True, when=_C45),
    replace(CONFIDENCE, folded=True),
    Number(
        "alpha", "Pruning α", 0.0, 0.0, 1e6, 0.005, typed=True, when=_GREEDY, folded=True,
        help="The price of a leaf in cost-complexity pruning.",
    ),
]  # fmt: skip
LISTED = Points(
    "listed", "The node and feature with every threshold listed", (), 2, hidden=True, per_data=True
)
_DEFAULTS = {s.name: s.default for s in [METHOD, CRITERION, DEPTH, *LIMITS, *PRUNING]}


def settings_for(
    data: Dataset, others: Sequence[Setting], methods: Sequence[str] = tuple(METHODS)
) -> list[Setting]:
    """The algorithm, then those of `others` that apply to this data, then how to show the rows."""
    method = replace(
        METHOD, default="cart" if data.numeric else "id3", options={m: METHODS[m] for m in methods}
    )
    chosen = [method, CRITERION, *others]
    if data.task == "regress":
        chosen = [replace(s, when=()) for s in others if s.when != _C45 and s.name != "weights"]
    if data.axes:
        homework = len(data.y) <= BY_HAND and data.table.shape[1] > len(data.axes)
        options = {"plot": "A plot", "table": "A table"}
        default = "table" if homework else "plot"
        chosen.append(
            Choice("show", "Show the rows as", default, options, folded=True, per_data=True)
        )
    return chosen


def depth_setting(data: Dataset) -> Number:
    """A table to work by hand is grown in full. A larger one starts with a tree that fits."""
    return DEPTH if len(data.y) <= BY_HAND else replace(DEPTH, default=3)


def model_for(task: str, values: Values) -> Model:
    given = {**_DEFAULTS, **values}
    limits = {
        "max_depth": given["depth"],
        "min_samples_split": given["min_split"],
        "min_samples_leaf": given["min_leaf"],
        "min_impurity_decrease": given["min_gain"],
        "ccp_alpha": given["alpha"],
    }
    weights = "balanced" if given["weights"] == "balanced" else None
    if task == "regress":
        return DecisionTreeRegressor(**limits)
    if given["method"] == "cart":
        return DecisionTreeClassifier(criterion=given["criterion"], class_weight=weights, **limits)
    if given["method"] == "id3":
        return ID3Classifier(class_weight=weights, **limits)
    return C45Classifier(
        confidence=given["confidence"],
        min_cases=given["min_cases"],
        prune=given["prune"],
        plain=given["method"] == "ratio",
        max_depth=given["depth"],
        class_weight=weights,
    )


def require_categories(data: Dataset, samples: Sequence[Ints]) -> None:
    """A tree that saw only gaps in a column takes it for numbers, and could not then read its text."""
    for name in data.table.columns.difference(data.numeric):
        known = data.table[name].notna().to_numpy()
        if known.any() and not all(known[rows].any() for rows in samples):
            raise Unsuitable(
                f"The column {name} is empty in all the rows that a tree would learn from. "
                "Leave it out on the Data page."
            )


def steps_of(data: Dataset, values: Values) -> Iterator[Step]:
    require_categories(data, [data.train])
    return model_for(data.task, values).steps(data.table.iloc[data.train], data.y[data.train])


def grown(data: Dataset, values: Values) -> Tree:
    """The tree before any pruning."""
    return cast(AtNode, next(steps_of(data, values))).tree


def fitted(data: Dataset, values: Values, rows: Ints) -> Tree:
    require_categories(data, [rows])
    return model_for(data.task, values).fit(data.table.iloc[rows], data.y[rows]).tree_


def script_for(data: Dataset, values: Values, lines: str, *uses: Callable[..., Any]) -> Script:
    """The lines follow one that makes `model`, unfitted."""
    return Script(
        f"model = {written(model_for(data.task, values))}\n{lines}", uses=uses, table=True
    )


def _contender(method: str, *settings: Setting) -> Contender:
    return Contender(
        method,
        f"{METHODS[method].split()[0]} tree",
        [replace(setting, when=(), folded=False) for setting in settings],
        lambda values: model_for("classify", {**values, "method": method}),
        text=True,
    )


_SHALLOW = replace(DEPTH, default=4, high=15)
CONTENDERS = [
    _contender("cart", _SHALLOW, CRITERION, MIN_LEAF),
    _contender("id3", _SHALLOW, MIN_LEAF),
    _contender("c45", MIN_CASES, CONFIDENCE),
]
