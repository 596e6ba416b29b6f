"""The depth slider: the tree, its regions and its errors at every depth."""

from dataclasses import replace

import numpy as np

from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset
from chalkstep.figures.charts import counting_axis
from chalkstep.figures.scores import error, error_curves, error_formula, error_words
from chalkstep.figures.text import count
from chalkstep.lessons.decision_tree import model, quiz
from chalkstep.lessons.decision_tree.scene import Scene, stage
from chalkstep.lessons.judging.reporting import error_lines
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Values


def play(data: Dataset, values: Values) -> Run[int]:
    scene = Scene(data, values, model.grown(data, values))
    depths = range(len(scene.tree.levels))
    trees = [scene.tree.cut_at(depth) for depth in depths]
    answers = np.array([scene.answers(tree) for tree in watched(trees, len(trees))])
    curves = error_curves(data, list(depths), answers, counting_axis("depth", 0, depths[-1]))
    best = int(error(data, answers, data.test).argmin()) if len(data.test) else None

    def frame(depth: int) -> Frame:
        tree, predicted = trees[depth], answers[depth]
        here = scene.suited_to(tree)
        size = count(len(tree.leaves()), "leaf", "leaves")
        remark = ""
        if best is not None:
            lowest = f" Test error first reaches its lowest at depth {best}."
            remark = " No depth does better on these test rows." if depth == best else lowest
        return Frame(
            f"At depth {depth} the tree has {size}, and {error_words(data, predicted)}.{remark}",
            stage(
                here.rows_panel(tree),
                error_formula(data, predicted),
                here.picture.panel(tree),
                replace(curves, cursor=depth),
            ),
            move=f"Try depth {depth}",
            code=[Tree.cut_at],
            label=f"depth {depth}",
            downloads=here.downloads_if_small(tree),
            ask=quiz.leaves_next(trees[depth - 1], tree) if depth else None,
        )

    def script() -> Script:
        lines = f"""grown = next(model.steps(X, y)).tree  # Before any pruning.
for depth in range(len(grown.levels)):
    model.tree_ = grown.cut_at(depth)
    print(f"Depth {{depth}}: {{model.get_n_leaves()}} leaves")
{error_lines(data, indent=True)}"""
        return model.script_for(data, values, lines)

    limit = [f"Growth is stopped at depth {model.DEEPEST}."] * (depths[-1] == model.DEEPEST)
    notes = ["Nothing is pruned here.", *limit, *scene.notes()]
    return Run(depths, frame, notes=notes, start=min(2, depths[-1]), pace=0.7, script=script)


TIMELINE = Timeline(
    "depth", "Depth", model.NEEDS, lambda data: model.settings_for(data, model.LIMITS), play
)
