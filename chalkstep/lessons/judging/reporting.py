"""Lines for a script, which print how wrong its model is."""

from chalkstep.data.dataset import Dataset
from chalkstep.figures.scores import parts


def error_lines(data: Dataset, *, indent: bool = False) -> str:
    lines = []
    for part, end in zip(parts(data), ["", "_test"], strict=False):
        said = f"model.predict(X{end})"
        line = f'print("Wrong in {part}:", np.sum({said} != y{end}), "of", len(y{end}))'
        if data.task == "regress":
            line = f'print("{part.capitalize()} error:", np.mean(({said} - y{end}) ** 2).round(3))'
        lines.append("    " * indent + line)
    return "\n".join(lines)
