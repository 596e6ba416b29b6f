"""Growing the tree a node at a time: look, score the candidates, then split or stop."""

from collections import Counter
from dataclasses import replace
from functools import cache

import pandas as pd

from algorithms.trees.steps import AtNode, Divide, Done, Look, Score
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset
from chalkstep.figures.panels import Panel, Send, Table
from chalkstep.figures.scores import error_formula, error_table, error_words, parts
from chalkstep.figures.text import count
from chalkstep.figures.trees.picture import largest_nodes
from chalkstep.figures.trees.splits import SplitSheet
from chalkstep.figures.trees.words import REASONS, ROUNDING_NOTE
from chalkstep.lessons.decision_tree import model, quiz, telling
from chalkstep.lessons.decision_tree.scene import Scene, stage
from chalkstep.lessons.judging.reporting import error_lines
from chalkstep.lessons.kit.lesson import Download, Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Setting, Switch, Values

MOST_NODES = 255
MOST_CANDIDATES = 2500  # Nodes × features: a table with many columns gets fewer nodes told.
IN_FULL = 40  # Later nodes get one step, their decision.
AVERAGE_NOTE = (
    "The average gain leaves out thresholds that gain less than their penalty, and ID-like columns."
)
ID_COLUMN = Switch(
    "ids", "Add an ID column", False, folded=True, per_data=True,
    help="A column in which every row has a category of its own.",
)  # fmt: skip


def settings(data: Dataset) -> list[Setting]:
    others = [model.depth_setting(data), *model.LIMITS, *model.PRUNING, model.LISTED]
    return model.settings_for(data, others + [ID_COLUMN] * (len(data.y) <= model.BY_HAND))


def play(data: Dataset, values: Values) -> Run[AtNode | Done]:
    if added := values.get("ids") and "ID" not in data.table:
        ids = pd.DataFrame({"ID": [f"D{row:02}" for row in data.rows]})
        data = replace(data, table=pd.concat([data.table, ids], axis=1))
    story = [step for step in model.steps_of(data, values) if isinstance(step, AtNode | Done)]
    tree, final = story[0].tree, story[-1].tree
    told = largest_nodes(tree, min(MOST_NODES, MOST_CANDIDATES // data.table.shape[1]))
    steps = _chosen(story, told)
    sends: dict[int, Send] = {}
    for place, step in enumerate(steps):
        if isinstance(step, AtNode) and not isinstance(step, Look):
            sends.setdefault(step.node, {"step": str(place)})
    scene = Scene(data, values, tree, sends=sends, keep=told)
    last = scene
    if final is not tree:
        last = Scene(
            data, values, final, plane=scene.plane, sends=sends, numbers=scene.picture.numbers
        )
    files, whole = last.downloads(final), len(scene.picture.numbers)

    @cache
    def scored(node: int) -> tuple[SplitSheet, Table, Download]:
        sheet, number = scene.sheet(node), scene.picture.numbers[node]
        table = sheet.panel(f"Candidates at #{number}. Click a row for its working.")
        return sheet, table, scene.sheet_download(sheet)

    def frame(step: AtNode | Done) -> Frame:
        if isinstance(step, Done):
            return _finished(last, tree, files, ask=final is tree and len(told) == whole)
        node, so_far, offered = step.node, step.so_far(), files
        table: Panel
        if isinstance(step, Look) or not telling.was_searched(tree, node):
            sheet, table = None, telling.checklist(scene, node)
            working = telling.node_formula(tree, node)
        else:
            sheet, table, csv = scored(node)
            working, offered = telling.gain_formula(sheet), [*files, csv]
        ask = None
        if isinstance(step, Look):
            ask = quiz.what_stops(scene, node) if node else None
            move, caption = "Look at the next node", telling.look(scene, node)
        elif isinstance(step, Score) and sheet:
            move, caption = "Score the candidates", telling.score(sheet)
            ask = quiz.which_split(scene, sheet)
        elif isinstance(step, Divide) and sheet:
            move, caption = "Split or stop", telling.divide(scene, sheet)
        else:
            move, caption = "Split or stop", telling.stop(scene, node)
        rows = scene.rows_panel(so_far, node, scene.rows_at(node))
        return Frame(
            caption,
            stage(rows, working, scene.picture.panel(so_far, node), table, data.table.shape[1]),
            move=move,
            code=telling.code(step),
            label=scene.name(node),
            downloads=offered,
            ask=ask,
        )

    def script() -> Script:
        ids = "".join(
            f'{name}["ID"] = {written(data.table["ID"].iloc[rows].tolist())}\n'
            for name, rows in zip(["X", "X_test"], parts(data).values(), strict=False)
            if added
        )
        lines = f"""{ids}for step in model.steps(X, y):
    tree = step.tree
    if isinstance(step, Divide):
        feature = X.columns[tree.split(step.node).feature]
        indent = "  " * tree.depth[step.node]
        print(f"{{indent}}Split {{len(step.rows)}} rows on {{feature}}: gain {{tree.gain[step.node]:.3f}}")
print("Leaves:", model.get_n_leaves())
{error_lines(data)}"""
        return model.script_for(data, values, lines, Divide)

    notes = scene.notes()
    if values.get("method") == "c45":
        notes.append(AVERAGE_NOTE)
    if len(data.y) <= model.BY_HAND:
        notes.append(ROUNDING_NOTE)
    if len(told) < whole:
        notes.insert(0, f"The steps stop at the top {len(told)} of {whole:,} nodes.")
    if len(told) > IN_FULL:
        notes.insert(0, f"After {IN_FULL} nodes, each gets one step.")
    return Run(steps, frame, notes=notes, start=min(2, len(steps) - 1), script=script)


def _chosen(story: list[AtNode | Done], told: list[int]) -> list[AtNode | Done]:
    early, later = set(told[:IN_FULL]), set(told[IN_FULL:])
    return [
        step
        for step in story
        if isinstance(step, Done)
        or step.node in early
        or (step.node in later and not isinstance(step, Look | Score))
    ]


def _finished(scene: Scene, grown: Tree, files: list[Download], *, ask: bool) -> Frame:
    tree, data = scene.tree, scene.data
    answers, leaves = scene.answers(tree), len(tree.leaves())
    size = count(leaves, "leaf", "leaves")
    opening = f"The tree is finished, with {size}"
    if tree is not grown:
        opening = f"Pruning takes the tree from {len(grown.leaves()):,} leaves to {size}"
    reasons = Counter(REASONS[tree.reason(leaf)] for leaf in tree.leaves())
    stops = ", ".join(f"{reason}: {n:,}" for reason, n in reasons.most_common())
    return Frame(
        f"{opening} ({stops}), and {error_words(data, answers)}.",
        stage(
            scene.rows_panel(tree),
            error_formula(data, answers),
            scene.picture.panel(),
            replace(error_table(data, answers), size=0 if len(data.classes) <= 4 else 1),
            data.table.shape[1],
        ),
        move="Finish",
        code=[Tree.answers],
        label="finished",
        downloads=files,
        ask=quiz.training_errors(scene, int((answers != data.y)[data.train].sum()))
        if ask
        else None,
    )


TIMELINE = Timeline("grow", "Grow", model.NEEDS, settings, play)
