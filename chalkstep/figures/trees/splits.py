"""The split table: each feature's best test at a node, and the arithmetic behind it."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from algorithms.base import Bools, Floats
from algorithms.trees import tables
from algorithms.trees.c45_rules import C45Rules
from algorithms.trees.groupings import Groupings, groupings
from algorithms.trees.routing import LEFT, Split
from algorithms.trees.tables import Candidate, Working
from algorithms.trees.tree import Tree
from algorithms.trees.xgboost_rules import SecondOrder, soft_threshold
from chalkstep.data.dataset import Dataset
from chalkstep.data.reading.guards import guarded
from chalkstep.figures.panels import Button, Buttons, Down, Panel, Row, Send, Table
from chalkstep.figures.text import elide, num
from chalkstep.figures.trees import words
from chalkstep.figures.trees.words import amount, contents, node_key

MOST_THRESHOLDS = 30
MOST_TERMS = 12
VERDICTS = {
    "best": "best",
    "tied": "tie",
    "beaten": "",
    "below_average": "below\u00a0average",
    "no_gain": "low\u00a0gain",
    "small_branch": "small\u00a0branch",
    "constant": "constant",
    "not_offered": "not\u00a0offered",
}
_MARKS = {"best": "best", "tied": "tie", "beaten": ""}


def impurity_terms(tree: Tree, sums: Floats, impurity: float) -> str:
    """A node's impurity with its numbers put in."""
    criterion, name = tree.task.criterion, words.measure(tree)
    if isinstance(criterion, SecondOrder):
        top = num(float(soft_threshold(sums[1], criterion.reg_alpha)))
        return f"({top})² / ({num(sums[0])} + {num(criterion.reg_lambda)})"
    if name == "variance":
        mean = num(sums[1] / sums[0])
        return f"Σ(y − {mean})² / {num(sums[0])} = {num(impurity * sums[0])} / {num(sums[0])}"
    if not sums.any():
        return "no rows"
    if name == "entropy":
        return _entropy_terms(sums.tolist())
    return " − ".join(["1", *elide([f"{p}²" for p in _fractions(sums.tolist())], MOST_TERMS)])


def weighted_terms(sizes: Sequence[float], impurities: Sequence[float]) -> str:
    filled = [i for i, size in zip(impurities, sizes, strict=True) if size > 1e-9]
    terms = [f"{p} × {amount(i)}" for p, i in zip(_fractions(sizes), filled, strict=True)]
    return " + ".join(elide(terms, MOST_TERMS))


def _fractions(weights: Sequence[float]) -> list[str]:
    total = num(sum(weights), 2)
    return [f"({num(weight, 2)}/{total})" for weight in weights if weight > 1e-9]


def _entropy_terms(weights: Sequence[float]) -> str:
    return "−" + " − ".join(elide([f"{p} log₂{p}" for p in _fractions(weights)], MOST_TERMS))


@dataclass(frozen=True, eq=False)
class SplitSheet:
    """The candidates at one node. Each row of `panel` opens into its arithmetic.

    Long lists of thresholds or groupings are thinned, except for the feature `listed`. `list_all`
    gives the send that asks for that. With `choose`, a split can be picked: it is given the feature
    and the split's place in that list, from 1, or 0 for the best, and returns the send.
    """

    data: Dataset
    tree: Tree
    node: int
    listed: int | None = None
    list_all: Callable[[int], Send] | None = None
    choose: Callable[[int, int], Send] | None = None

    @cached_property
    def table(self) -> tables.SplitTable:
        return tables.split_table(self.tree, self.node)

    def panel(self, title: str = "", size: float = 1) -> Table:
        rows = []
        for candidate in self.table.candidates:
            work, verdict = candidate.working, candidate.verdict
            cells = [self.tree.task.data.names[candidate.feature], "", *["–"] * len(self._headings)]
            if work:
                test = words.question(self.tree, work.split)
                cells = [test, self._branches(work), *map(amount, self._figures(candidate, work))]
            rows.append(
                Row(
                    [*cells, "" if self.choose and verdict in _MARKS else VERDICTS[verdict]],
                    mark="" if self.choose and verdict in _MARKS else _MARKS.get(verdict, "faint"),
                    links=[node_key(self.node)] if verdict == "best" and not self.choose else [],
                    detail=self._detail(candidate, work) if work else None,
                )
            )
        order = words.class_order(self.data, self.tree, 25) if words.class_codes(self.tree) else ""
        measure = words.measure(self.tree)
        branches = (f"{order} {measure}" if order else measure.capitalize()) + " of each branch"
        return Table(["Best test", branches, *self._headings, ""], rows, title=title, size=size)

    def csv(self) -> str:
        lines = []
        for candidate in self.table.candidates:
            cells: list[object] = [""] * (2 + len(self._headings))
            if work := candidate.working:
                test = " | ".join(words.conditions(self.tree, work.split))
                cells = [test, self._branches(work, None), *self._figures(candidate, work)]
            name = self.tree.task.data.names[candidate.feature]
            lines.append([str(name), *cells, candidate.verdict.replace("_", " ")])
        names = ["Feature", "Test", "Branches", *self._headings, "Verdict"]
        # A run has one of these for each node, so all its text is guarded in a single pass.
        texts = [cell for line in lines for cell in line if isinstance(cell, str)]
        safe: dict[object, str] = dict(zip(texts, guarded(pd.Series(texts)).tolist(), strict=True))
        file = io.StringIO()
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(
            [names, *([safe.get(cell, cell) for cell in line] for line in lines)]
        )
        return file.getvalue()

    @cached_property
    def _headings(self) -> list[str]:
        name = words.measure(self.tree)
        names = ["Sum" if name == "similarity" else "Weighted", "Gain"]
        if isinstance(self.tree.task.rules, C45Rules) and not self.tree.task.data.is_category.all():
            names.append("Penalty")
        return [*names, "Split info", "Gain ratio"] if name == "entropy" else names

    def _figures(self, candidate: Candidate, work: Working) -> list[float]:
        others = {
            "Gain": work.gain,
            "Penalty": candidate.penalty,
            "Split info": work.split_information,
            "Gain ratio": candidate.gain_ratio,
        }
        return [work.after, *(others[name] for name in self._headings[1:])]

    def _branch(self, sums: Floats, impurity: float) -> str:
        gap = " " if words.class_codes(self.tree) else " → "  # Class counts end in a bracket.
        return f"{contents(self.tree, sums)}{gap}{amount(impurity)}".replace(" ", "\u00a0")

    def _branches(self, work: Working, most: int | None = 4) -> str:
        each = list(map(self._branch, work.sums, work.impurities.tolist(), strict=True))
        if most is None:
            return " | ".join(each).replace("\u00a0", " ")
        return "; ".join(elide(each, most))

    def _detail(self, candidate: Candidate, work: Working) -> Panel:
        arithmetic = self._arithmetic(candidate, work)
        options = (self._groupings if work.split.groups else self._thresholds)(work.split)
        if not self.choose:
            return Down([arithmetic, *options])
        test = words.question(self.tree, work.split)
        use = Button(f"Split on {test}", self.choose(candidate.feature, 0))
        return Down([Buttons([use]), *options, arithmetic])

    def _arithmetic(self, candidate: Candidate, work: Working) -> Table:
        tree, name = self.tree, words.measure(self.tree)
        sizes, impurities = work.sizes.tolist(), work.impurities.tolist()
        known = work.sums.sum(axis=0)
        before = "Before" if work.known == 1 else "Before, known rows"
        parts = [(before, known, work.before)]
        parts += zip(words.branch_labels(tree, work.split), work.sums, impurities, strict=True)
        lines = [
            (
                f"{words.shortened(label, 40)}: {contents(tree, sums)}",
                impurity_terms(tree, sums, impurity),
                impurity,
            )
            for label, sums, impurity in parts[: 3 * MOST_TERMS]
        ]
        if name == "similarity":
            lines.append(("Sum", " + ".join(map(amount, impurities)), work.after))
            lines.append(("Gain", f"{amount(work.after)} − {amount(work.before)}", work.gain))
        else:
            lines.append((f"Weighted {name}", weighted_terms(sizes, impurities), work.after))
            fall = f"{amount(work.before)} − {amount(work.after)}"
            gain = fall if work.known == 1 else f"{num(work.known)} known × ({fall})"
            lines.append(("Gain", gain, work.gain))
        if name == "entropy":
            weight, top = tree.weight[self.node], amount(work.gain)
            if candidate.penalty:
                price = f"log₂({candidate.n_cuts} cuts tried) / {num(weight, 2)}"
                lines.append(("Penalty", price, candidate.penalty))
                top = f"({top} − {amount(candidate.penalty)})"
            spread = _entropy_terms([*sizes, (1 - work.known) * weight])
            lines.append(("Split information", spread, work.split_information))
            ratio = f"{top} / {amount(work.split_information)}"
            lines.append(("Gain ratio", ratio, candidate.gain_ratio))
        if (average := self.table.average_gain) is not None:
            gains = " + ".join(elide(list(map(amount, self.table.averaged)), MOST_TERMS))
            mean = f"({gains}) / {len(self.table.averaged)}"
            lines.append(("Average gain to reach", mean, average))
        rows = [Row([what, terms, amount(value)]) for what, terms, value in lines]
        return Table([name.capitalize(), "Working", "Result"], rows)

    def _thresholds(self, best: Split) -> list[Panel]:
        cuts = tables.thresholds(self.tree, self.node, best.feature, best.missing)
        more = {"Split info": cuts.split_information} if self.tree.task.rules.uses_ratio else {}
        return self._options(
            "threshold",
            cuts,
            lambda i: replace(best, threshold=cuts.threshold.item(i)),
            cuts.threshold == best.threshold,
            more,
        )

    def _groupings(self, best: Split) -> list[Panel]:
        ways = groupings(self.tree, self.node, best.feature)
        if not (ways and best.groups) or len(ways.gain) == 1:
            return []
        left = np.isin(ways.present, best.groups[0])
        left[np.isnan(ways.present)] = best.missing == LEFT
        return self._options("grouping", ways, ways.split, (left == ways.chosen.T).all(axis=1), {})

    def _options(
        self,
        kind: str,
        ways: tables.Thresholds | Groupings,
        split_at: Callable[[int], Split],
        is_best: Bools,
        more: dict[str, Floats],
    ) -> list[Panel]:
        """All of one feature's splits, a row each."""
        feature, total = split_at(0).feature, len(ways.gain)
        shown = np.arange(total)
        if total > MOST_THRESHOLDS and feature != self.listed:
            spaced = np.linspace(0, total - 1, MOST_THRESHOLDS - 1).round().astype(int)
            shown = np.union1d(spaced, np.flatnonzero(is_best))
        figures = {self._headings[0]: ways.after, "Gain": ways.gain, **more}
        rows = [
            Row(
                [
                    words.branch_labels(self.tree, split_at(i))[0],
                    *map(self._branch, ways.sums[i], ways.impurities[i].tolist(), strict=True),
                    *(amount(column.item(i)) for column in figures.values()),
                ],
                mark="best" if is_best[i] else "" if ways.allowed[i] else "faint",
                send=self.choose(feature, i + 1) if self.choose else None,
            )
            for i in shown.tolist()
        ]
        title = f"All {total:,} {kind}s" if total > 1 else f"The only {kind}"
        if len(shown) < total:
            title = f"{len(shown)} of {total:,} {kind}s: the best, and others evenly spaced"
        title += "" if ways.allowed[shown].all() else ". Grey ones leave a branch too small"
        title += ". Click one to split on it" if self.choose else ""
        columns = [kind.capitalize(), "Left", "Right", *figures]
        panels: list[Panel] = [Table(columns, rows, title=title)]
        if len(shown) < total and self.list_all:
            panels.insert(
                0, Buttons([Button(f"List all {total:,} {kind}s", self.list_all(feature))])
            )
        return panels
