"""Build it yourself: choose each split, then set your tree beside the greedy one."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.trees import tables
from algorithms.trees.by_hand import bare_root, with_split
from algorithms.trees.groupings import groupings
from algorithms.trees.routing import Split
from algorithms.trees.rules import Reason
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset
from chalkstep.figures.panels import Across, Button, Buttons, Row, Send, Table
from chalkstep.figures.scores import error, error_words, parts
from chalkstep.figures.text import count, num, percent
from chalkstep.figures.trees import words
from chalkstep.lessons.decision_tree import model
from chalkstep.lessons.decision_tree.scene import Scene, stage
from chalkstep.lessons.decision_tree.telling import holding
from chalkstep.lessons.judging.reporting import error_lines
from chalkstep.lessons.kit.lesson import Download, Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Points, Setting, Values

MOST_SPLITS = MOST_OPEN = 40
# Each is a node's number, a feature's, and a threshold's or grouping's (0 for the feature's best split).
SPLITS = Points("splits", "Your splits", (), 3, MOST_SPLITS, hidden=True, per_data=True)


def settings(data: Dataset) -> list[Setting]:
    depth = replace(model.depth_setting(data), label="Depth of the greedy tree")
    return model.settings_for(data, [depth, SPLITS, model.LISTED])


def replay(root: Tree, choices: Sequence[Sequence[float]]) -> tuple[Tree, int]:
    """The tree that these choices make, and how many of them fit this data."""
    tree = root
    for made, choice in enumerate(choices):
        number, feature, cut = map(int, choice)
        nodes = tree.nodes()
        if not (0 < number <= len(nodes) and 0 < feature <= len(tree.task.data.names)):
            return tree, made
        try:
            tree = with_split(
                tree, nodes[number - 1], _split(tree, nodes[number - 1], feature - 1, cut)
            )
        except ValueError:
            return tree, made
    return tree, len(choices)


def _split(tree: Tree, node: int, feature: int, cut: int) -> Split:
    work = tables.split_table(tree, node).candidates[feature].working
    if not work:
        raise ValueError("The feature has one value in this node.")
    if not cut:
        return work.split
    if work.split.groups:
        ways = groupings(tree, node, feature)
        if not (ways and 0 < cut <= len(ways.gain)):
            raise ValueError("The feature has no such grouping.")
        return ways.split(cut - 1)
    thresholds = tables.thresholds(tree, node, feature, work.split.missing).threshold
    if not 0 < cut <= len(thresholds):
        raise ValueError("The feature has no such threshold.")
    return replace(work.split, threshold=thresholds.item(cut - 1))


def play(data: Dataset, values: Values) -> Run[int | None]:
    greedy = Scene(data, values, model.grown(data, values))
    tree, made = replay(bare_root(greedy.tree), values["splits"])
    choices = values["splits"][:made]
    leaves = [n for n in tree.nodes() if tree.reason(n) == Reason.NONE and not tree.children(n)]
    leaves = leaves[: MOST_OPEN if made < MOST_SPLITS else 0]
    sends = {leaf: {"step": str(step)} for step, leaf in enumerate(leaves)}
    scene = Scene(data, values, tree, plane=greedy.plane, sends=sends, keep=leaves)
    files = scene.downloads(tree)
    undo = [
        Button("Undo", {"splits": SPLITS.write(choices[:-1]), "step": "0"}),
        Button("Start again", {"splits": "", "step": "0"}),
    ] * bool(choices)

    def frame(node: int | None) -> Frame:
        if node is None:
            return _comparison(scene, greedy, Buttons(undo), files)
        number = scene.picture.numbers[node]

        def choose(feature: int, cut: int) -> Send:
            chosen = SPLITS.write([*choices, (number, feature + 1, cut)])
            return {"splits": chosen, "listed": "", **sends[node]}

        sheet = scene.sheet(node, choose)
        best = sheet.table.best
        buttons = [Button("Split as greedy would", choose(best.feature, 0))] if best else []
        buttons += [*undo, Button("Compare", {"step": str(len(leaves))})]
        return Frame(
            f"{scene.name(node).capitalize()} holds {holding(scene, tree, node)}, with "
            f"{words.measure(tree)} {words.amount(tree.impurity[node])}. Open a feature and choose "
            "one of its splits, or step on to leave this node a leaf.",
            stage(
                scene.rows_panel(tree, node, scene.rows_at(node)),
                Buttons(buttons),
                scene.picture.panel(focus=node),
                sheet.panel(f"Your choices at #{number}"),
                data.table.shape[1],
            ),
            move="Go to the next leaf",
            code=[tables.working],
            label=scene.name(node),
            downloads=[*files, scene.sheet_download(sheet)],
        )

    def script() -> Script:
        splits = "".join(
            f"tree = with_split(tree, tree.nodes()[{place}], {_written(split)})\n"
            for place, node in enumerate(tree.nodes())
            if (split := tree.split(node))
        )
        lines = f"""greedy = next(model.steps(X, y)).tree  # Before any pruning.
tree = bare_root(greedy)
{splits}for name, grown in [("Your tree", tree), ("The greedy tree", greedy)]:
    model.tree_ = grown
    print(f"{{name}}: {{model.get_n_leaves()}} leaves")
{error_lines(data, indent=True)}"""
        uses = (with_split, Split) if splits else ()
        return model.script_for(data, values, lines, bare_root, *uses)

    notes = ["A node marked ? is still open: until it is split, it is a leaf.", *scene.notes()]
    if made < len(values["splits"]):
        notes.insert(
            0, f"Split {made + 1} does not fit here, so it and any later ones are left out."
        )
    if made == MOST_SPLITS:
        notes.insert(0, f"A tree built by hand can have {MOST_SPLITS} splits at most.")
    return Run([*leaves, None], frame, notes=notes, script=script)


def _written(split: Split) -> str:
    test = f"groups={split.groups!r}" if split.groups else f"threshold={written(split.threshold)}"
    return f"Split(feature={split.feature}, {test}, missing={split.missing})"


def _comparison(mine: Scene, greedy: Scene, buttons: Buttons, files: list[Download]) -> Frame:
    data, rows, said = mine.data, [], []
    write = num if data.task == "regress" else percent
    for name, scene in [("Your tree", mine), ("The greedy tree", greedy)]:
        tree = scene.tree
        answers, leaves = scene.answers(tree), len(tree.leaves())
        errors = [write(float(error(data, answers, part))) for part in parts(data).values()]
        rows.append(Row([name, f"{leaves:,}", str(len(tree.levels) - 1), *errors]))
        said.append(
            f"{name} has {count(leaves, 'leaf', 'leaves')}, and {error_words(data, answers)}."
        )
    columns = ["Tree", "Leaves", "Depth", *(f"{part.capitalize()} error" for part in parts(data))]
    theirs = greedy.picture.panel(title="The greedy tree, unpruned")
    # Its nodes are numbered apart from the user's, so they must not light one another.
    apart = [
        p | {"key": f"greedy {p['key']}", "parent": p["parent"] and f"greedy {p['parent']}"}
        for p in theirs.parts
    ]
    both = Across([mine.picture.panel(title="Your tree"), replace(theirs, parts=apart)])
    return Frame(
        " ".join(said),
        stage(mine.rows_panel(mine.tree), buttons, both, Table(columns, rows), data.table.shape[1]),
        move="Compare with greedy",
        code=[with_split],
        label="comparison",
        downloads=files,
    )


TIMELINE = Timeline("build", "Build", model.NEEDS, settings, play)
