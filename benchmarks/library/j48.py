"""Compare C45Classifier with Weka's J48 on random tables. Needs a JDK and Debian's `weka`.

python -m benchmarks.library.j48 --tables 1000
python -m benchmarks.library.j48 --keep 3 17 > tests/library/j48_results.json
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.trees.c45 import C45Classifier
from algorithms.trees.error_pruning import training_errors
from algorithms.trees.model import most_likely
from algorithms.trees.tree import Tree

Case = dict[str, Any]  # `settings`, `rows` as lines of text, and J48's `tree` and `chances`.
NUMBER = re.compile(r"(?<![\w.])-?\d+\.?\d*")


def random_case(seed: int) -> Case:
    """Numbers with ties, categories, sometimes gaps and an ID-like column, and a noisy class."""
    rng = np.random.default_rng(seed)
    n, k = int(rng.choice([12, 30, 60, 150, 600])), int(rng.integers(2, 5))
    gaps = rng.choice([0, 0, 0.1, 0.3])
    score, columns = rng.normal(0, rng.choice([0.2, 0.7]), (n, k)), []
    for _ in range(rng.integers(1, 7)):
        if rng.random() < 0.5:
            values = rng.normal(0, 3, n).round(rng.integers(0, 3))
            score += np.sin(values[:, None] * rng.normal(0, 0.5, k))
            cells = values.astype(str)
        else:
            codes = rng.integers(0, rng.choice([2, 3, 3, 5, n // 2]), n)
            score += rng.normal(0, 0.7, (n, k))[codes]
            cells = np.char.add("v", codes.astype(str))
        columns.append(np.where(rng.random(n) < gaps, "?", cells))
    columns.append(np.char.add("c", score.argmax(axis=1).astype(str)))
    options: list[dict[str, Any]] = [{"prune": False}, {"confidence": 0.1}, {"min_cases": 4}]
    settings = options[seed % 6] if seed % 6 < len(options) else {}
    return {"settings": settings, "rows": [",".join(row) for row in zip(*columns, strict=True)]}


def as_arff(case: Case) -> str:
    """The relation's name carries J48's options."""
    model = C45Classifier(**case["settings"])
    pruning = f"-C {model.confidence}" if model.prune else "-U"
    lines = [f"@relation '{pruning} -M {model.min_cases}'"]
    for place, column in enumerate(zip(*(row.split(",") for row in case["rows"]), strict=True)):
        names = sorted({cell for cell in column if cell[0].isalpha()})
        lines.append(f"@attribute x{place + 1} " + (f"{{{','.join(names)}}}" if names else "real"))
    return "\n".join([*lines, "@data", *case["rows"]])


def with_j48(cases: list[Case], jar: str) -> list[Case]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{place}.arff") for place in range(len(cases))]
        for file, case in zip(files, cases, strict=True):
            file.write_text(as_arff(case))
        command = ["java", "-cp", jar, str(Path(__file__).with_name("RunJ48.java"))]
        parts = subprocess.check_output([*command, *files], text=True).split("@")
    return [
        case | {"tree": tree.strip().split("\n"), "chances": np.round(json.loads(p), 6).tolist()}
        for case, tree, p in zip(cases, parts[:-1:2], parts[1::2], strict=True)
    ]


def j48_lines(tree: Tree, labels: np.ndarray) -> Iterator[str]:
    """A tree as J48 prints it."""
    data = tree.task.data
    for node in tree.nodes():
        line, parent = "", tree.parent[node]
        if node and (split := tree.split(parent)):
            branch = node - tree.first_child[parent]
            names = data.categories[split.feature]
            test = f"= {names[branch]}" if names else f"{['<=', '>'][branch]} {split.threshold:g}"
            line = "|   " * tree.depth[parent] + f"{data.names[split.feature]} {test}"
        if not tree.children(node):
            errors = training_errors(tree.sums[node])
            counts = f"{tree.weight[node]:.2f}" + (f"/{errors:.2f}" if errors > 1e-6 else "")
            line += f": {labels[most_likely(tree.value[node])]} ({counts})"
        if line:
            yield line


def fitted(case: Case) -> tuple[C45Classifier, list[list[Any]]]:
    rows = [row.split(",") for row in case["rows"]]
    X: list[list[Any]] = [
        [None if v == "?" else v if v[0].isalpha() else float(v) for v in r[:-1]] for r in rows
    ]
    return C45Classifier(**case["settings"]).fit(X, [row[-1] for row in rows]), X


def agrees(case: Case) -> bool:
    """The same tests and labels, counts equal to the two decimals printed, the same chances."""
    model, X = fitted(case)
    ours, theirs = "\n".join(j48_lines(model.tree_, model.classes_)), "\n".join(case["tree"])
    numbers = [np.array(NUMBER.findall(text), float) for text in (ours, theirs)]
    return (
        NUMBER.sub("#", ours) == NUMBER.sub("#", theirs)
        and np.allclose(numbers[0], numbers[1], rtol=0, atol=0.011)
        and np.allclose(model.predict_proba(X), case["chances"], rtol=0, atol=1e-6)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=300)
    parser.add_argument("--keep", type=int, nargs="+", help="print these seeds' results as JSON")
    parser.add_argument("--jar", default="/usr/share/java/weka.jar")
    options = parser.parse_args()
    seeds = options.keep or range(options.tables)
    cases = {seed: random_case(seed) for seed in seeds}
    several_classes = {s: c for s, c in cases.items() if len({r[-1] for r in c["rows"]}) > 1}
    results = with_j48(list(several_classes.values()), options.jar)
    if options.keep:
        print("[\n" + ",\n".join(map(json.dumps, results)) + "\n]")
    else:
        wrong = [s for s, case in zip(several_classes, results, strict=True) if not agrees(case)]
        print(f"{len(results) - len(wrong)} of {len(results)} agree. Seeds that differ: {wrong}")


if __name__ == "__main__":
    main()
