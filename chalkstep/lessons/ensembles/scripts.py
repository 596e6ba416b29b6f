"""Lines that the ensembles' scripts share. Trees take the table as it is, with its text and gaps."""

from collections.abc import Callable
from typing import Any

from algorithms.base import Estimator
from chalkstep.data.dataset import Dataset
from chalkstep.lessons.kit.script import Script, written

EACH_NODE = """for node in tree.nodes():
    indent = "  " * tree.depth[node]
    if split := tree.split(node):
        test = split.groups or split.threshold
        print(indent, X.columns[split.feature], test, f"gain {tree.gain[node]:.3f}")
    else:
        print(indent, "leaf", tree.value[node].round(3))"""


def script(model: Estimator, *lines: str, uses: tuple[Callable[..., Any], ...] = ()) -> Script:
    """The lines follow one that makes `model`. Empty ones are left out."""
    text = "\n".join([f"model = {written(model)}", *filter(None, lines)])
    return Script(text, uses=uses, table=True)


def judged(data: Dataset) -> tuple[str, str]:
    """The rows that a model is judged on: their name, and the arguments that pass them."""
    return ("test", "X_test, y_test") if len(data.test) else ("training", "X, y")


def sweep_script(data: Dataset, model: Estimator, argument: str, tried: list[float]) -> Script:
    """A boosted model's last loss, for each value of one argument."""
    part, rows = judged(data)
    return script(
        model,
        f"""for value in {written(tried)}:
    model.{argument} = value
    model.fit(X, y)
    loss = model.staged_losses({rows})[-1]
    print(f"{argument} = {{value}}: {part} loss {{loss:.3f}}")""",
    )
