"""One node: its three impurities on their curves, as rows change class."""

from dataclasses import replace

import numpy as np

from algorithms.trees.impurity import entropy, error_rate, gini, shares, surprise
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, dots, line
from chalkstep.figures.panels import Across, Button, Buttons, Down, Row, Strip, Table, formula
from chalkstep.figures.text import fixed, listing
from chalkstep.figures.trees.formulas import impurity_latex
from chalkstep.lessons.kit.asking import Amount, Ask
from chalkstep.lessons.kit.lesson import SWEEP_PACE, Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Number, Values

NAMES, MOST = "ABCD", 100
MEASURES = {
    "entropy": (entropy, style.TEST, "solid"),
    "Gini": (gini, style.ACCENT, "solid"),
    "error rate": (error_rate, style.MUTED, "dot"),
}
SETTINGS = [
    Number(
        "pair", "Rows of A and B together", 10, 1, MOST,
        help="The slider under the picture shares them out between A and B.",
    ),
    Number("c", "Rows of C", 0, 0, MOST // 2),
    Number("d", "Rows of D", 0, 0, MOST // 2),
]  # fmt: skip


def play(_: None, values: Values) -> Run[int]:
    pair, others = values["pair"], [values["c"], values["d"]]
    total = pair + sum(others)
    along = np.linspace(0, pair, 201)
    blends = np.array([along, pair - along, *(np.full_like(along, n) for n in others)])
    curves = [
        line((along / total).round(4), measure(blends).round(4), colour, 2.5, dash)
        for measure, colour, dash in MEASURES.values()
    ]
    legend = [
        style.Key(
            name + " (bits)" * (name == "entropy"), colour, "dash" if dash == "dot" else "line"
        )
        for name, (_, colour, dash) in MEASURES.items()
    ]
    edge, top = pair / total, max(1, float(entropy(blends).max()))
    axes = axis("share of class A", -0.03 * edge, 1.03 * edge), axis("impurity", -0.03, 1.07 * top)
    plot = chart(curves, *axes, legend=legend)

    def frame(a: int) -> Frame:
        counts = [a, pair - a, *others]
        found = {name: float(measure(counts)) for name, (measure, *_) in MEASURES.items()}
        colours = [colour for _, colour, _ in MEASURES.values()]
        marks = dots([a / total] * 3, list(found.values()), colours, 13, meta={"glide": "node"})
        held = listing([f"{n} {name}" for n, name in zip(counts, NAMES, strict=True) if n])
        working = [impurity_latex(name, counts, value) for name, value in found.items()]
        return Frame(
            f"A node of {held} has entropy {fixed(found['entropy'], 5)} bits, Gini "
            f"{fixed(found['Gini'])} and error rate {fixed(found['error rate'])}. {_remark(counts)}",
            Across(
                [
                    replace(plot, traces=[*curves, marks], cursor=a / total),
                    Down(
                        [_buttons(counts), _terms(counts), formula(*working, size=0), _rows(counts)]
                    ),
                ]
            ),
            move="Turn a B into an A",
            code=[surprise, entropy, gini, error_rate],
            label=f"{a} A, {pair - a} B",
            ask=_ask(counts),
        )

    def script() -> Script:
        more = f", {others[0]}, {others[1]}" * any(others)
        return Script(
            f"""for a in range({pair + 1}):
    counts = [a, {pair} - a{more}]
    print(counts)
    for measure in entropy, gini, error_rate:
        print(f"  {{measure.__name__}}: {{measure(counts):.3f}}")""",
            uses=[entropy, gini, error_rate],
        )

    notes = ["A class with no rows adds nothing: 0 × log₂ 0 counts as 0."]
    return Run(
        range(pair + 1),
        frame,
        notes=notes,
        start=round(0.7 * pair),
        pace=2 * SWEEP_PACE,
        script=script,
    )


def _ask(counts: list[int]) -> Ask | None:
    """About A's own terms, since the curves give the totals away."""
    a, b, *others = counts
    if a in (0, b + 1, *others):  # Another class had that many rows, and so the same terms.
        return None
    p = shares(counts)
    opening = f"One B becomes an A, which makes {a} of {sum(counts)}."
    what, value = [
        ("What does A add to the entropy, p × log₂(1/p)?", p * surprise(p)),
        ("What is the surprise of an A, in bits?", surprise(p)),
        ("What does A add to Gini, p(1 − p)?", p * (1 - p)),
    ][a % 3]
    return Ask(f"{opening} {what}", Amount(value.item(0)))


def _remark(counts: list[int]) -> str:
    present = [n for n in counts if n]
    if len(present) == 1:
        return "It is pure, like a rigged coin: the class is never a surprise."
    if len(set(present)) == 1:
        coin = ", like a fair coin" * (len(present) == 2)
        return f"The classes are equal{coin}, so entropy is at its greatest, log₂ {len(present)}."
    return "Entropy is the average surprise on seeing a row's class."


def _rows(counts: list[int]) -> Strip:
    """The node's rows, one mark each."""
    total = sum(counts)
    across = total if total <= 20 else max(20, -(-total // 5))
    down, along = np.divmod(np.arange(total), across)
    groups, size = np.repeat(range(len(counts)), counts), 20 if total <= 40 else 11
    traces = [
        dots(along[groups == g], -down[groups == g], style.colour(g), size, style.symbol(g))
        for g in range(len(counts))
    ]
    x, y = axis("", -1, across, visible=False), axis("", -down[-1] - 0.7, 0.7, visible=False)
    return Strip(traces, {"xaxis": x, "yaxis": y}, title="The node")


def _buttons(counts: list[int]) -> Buttons:
    buttons = []
    for place, name in enumerate(NAMES):
        for sign, change in ("−", -1), ("+", 1):
            a, b, c, d = (n + change * (i == place) for i, n in enumerate(counts))
            if min(a, b, c, d) < 0 or not 0 < a + b <= MOST or max(c, d) > MOST // 2:
                a, b, c, d = counts
            send = {"pair": a + b, "c": c, "d": d, "step": a}
            buttons.append(Button(f"{sign} {name}", {key: str(n) for key, n in send.items()}))
    return Buttons(buttons, title="Add or remove a row", size=0)


def _terms(counts: list[int]) -> Table:
    p = shares(counts)
    bits = surprise(p)
    rows = [
        Row(
            [
                style.key(g, NAMES[g]),
                str(n),
                fixed(p[g]),
                fixed(bits[g]) if n else "–",
                fixed(p[g] * bits[g]),
                fixed(p[g] * (1 - p[g])),
            ],
            mark="" if n else "faint",
        )
        for g, n in enumerate(counts)
    ]
    sums = [fixed(float(measure(counts))) for measure in (entropy, gini)]
    total = Row(["Sum", str(sum(counts)), fixed(1), "", *sums], mark="total")
    columns = ["Class", "Rows", "Share p", "Surprise log₂(1/p)", "p × surprise", "p(1 − p)"]
    return Table(columns, [*rows, total], size=0)


TIMELINE = Timeline("node", "One node", None, SETTINGS, play)
