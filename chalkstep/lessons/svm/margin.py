"""The finished line, hard or soft: its margin, its support vectors and its slack."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import SVC
from algorithms.base import Floats
from algorithms.smo import Dual, dual_objective, half_width, primal_objective, slacks
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.contours import Scores
from chalkstep.figures.linear import score_title, signed_sum
from chalkstep.figures.margins import MARGIN_KEY, SUPPORT_KEY
from chalkstep.figures.panels import Across, Button, Down, Panel, Row, Table, formula
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.tex import term
from chalkstep.figures.text import count, fixed, num, point
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Choice, Values
from chalkstep.lessons.kit.solving import taming_large_values
from chalkstep.lessons.svm import quiz
from chalkstep.lessons.svm.board import HALF_SQUARE, MOVED, ON_MARGIN, SLACK_KEY, Board
from chalkstep.lessons.svm.model import PAIRS, C, line_of, needs, solved, trouble

MARGIN = Choice("margin", "Margin", "soft", {"hard": "Hard: no slack", "soft": "Soft"})
MOST_LISTED = 50
CODE: list[list[Any]] = [
    [SVC.pair_scores],
    [half_width],
    [dual_objective],
    [slacks, primal_objective],
]
SOFTEN = Button("Use a soft margin", {"timeline": "margin", "margin": "soft", "step": "last"})


def no_hard_margin(model: SVC) -> str:
    """Why there is no widest margin to show."""
    if model.stop_ == "max_iter":
        return f"No hard margin was found.{trouble(model)} A soft margin, with a penalty C, always exists."
    return (
        "No line separates these classes, so there is no hard margin. A soft margin lets rows fall "
        "short, at a penalty of C for each unit of slack."
    )


@taming_large_values
def play(original: Dataset, values: Values) -> Run[int]:
    board, hard = Board(original, values), values["margin"] == "hard"
    plane, data, penalty = board.plane, board.data, np.inf if hard else values["C"]
    model = solved(data, values, C=penalty)
    if hard and model.stop_ != "converged":
        asks = formula(
            r"\text{hard: } y f(x) \ge 1",
            r"\text{soft: } y f(x) \ge 1 - \xi",
            title="What a margin asks of every row",
            size=0,
        )
        view = Across([board.figure(plane.points, []), Down([asks, *board.buttons(SOFTEN)])])
        only = Frame(
            no_hard_margin(model), view, move="Look for a line", code=[Dual.no_margin_left]
        )
        lines = f'model = {written(model)}.solve(X, y)\nprint("It stopped:", model.stop_)'
        return Run([0], lambda _: only, notes=board.notes, script=lambda: board.script(lines))

    weights = line_of(model)
    w, b = weights[:-1], weights[-1]
    scores, slack = Scores(plane, plane.grid @ w + b), board.slacks(model)
    reach = board.y * model.decision_function(board.Z)
    alphas = np.zeros(len(reach))
    alphas[model.support_] = np.abs(model.dual_coef_[0])
    remark, before = trouble(model), []
    if len(board.moved):
        was = solved(original, values, C=penalty)
        if was.stop_ == model.stop_ == "converged":
            then = was.decision_function(plane.grid)
            before = [Scores(plane, then).boundary(style.MUTED, 1.5, "dot")]
            same = np.allclose(then, model.decision_function(plane.grid), 0.002, 0.002)
            remark = (
                " Your move changed nothing."
                if same
                else " The dotted line is from before your move."
            )

    width = half_width(float(w @ w)) if w @ w > 1e-9 else np.inf
    stages = ["Find the line", "Show the margin", "Ring support vectors", "Measure the slack"]
    captions = [
        f"The line is where f(x) = w·x + b is 0. Rows with f above 0 are called {data.classes[1]} "
        f"(y = +1), and the others {data.classes[0]} (y = −1).",
        (
            f"The margin runs from f = −1 to f = +1, which is {fixed(width, 4)} to each side of the line. "
            if np.isfinite(width)
            else "Here w is 0: no line is worth its cost, so f is the same everywhere. "
        )
        + (
            "No line has a wider empty one."
            if hard
            else f"A row may enter it, at a cost of C = {num(penalty)} for each unit of slack."
        ),
        _support_caption(alphas, reach),
        _slack_caption(slack, slacks(board.y, board.y * reach).sum()),
    ]
    last = 2 if hard else 3

    def ask(stage: int) -> Ask | None:
        if stage == 1:
            return quiz.about_the_width(w, width)
        if stage == 2:
            return quiz.about_support(data, alphas, reach)
        return quiz.about_slack(data, reach, slack) if stage else None

    def frame(stage: int) -> Frame:
        traces = [
            *(scores.with_margin() if stage else [*scores.shading([1]), scores.boundary()]),
            *before,
        ]
        traces += [board.slack_lines(model)] if stage == 3 else []
        traces += [*plane.points, *([board.support_rings(model)] if stage >= 2 else [])]
        keys = [MARGIN_KEY, SUPPORT_KEY, SLACK_KEY][:stage]
        picture = board.figure(traces, keys, title=score_title(data, "f", weights))
        working = _working(stage, board, model, width)
        table = _table(board, reach, slack, alphas, (stage == last, stage >= 2))
        return Frame(
            captions[stage] + remark,
            Across([picture, Down([working, table, *board.buttons()])]),
            move=stages[stage],
            code=CODE[stage],
            ask=ask(stage),
        )

    return Run(
        range(last + 1), frame, notes=board.notes, start=1, script=lambda: _script(board, model)
    )


def _script(board: Board, model: SVC) -> Script:
    lines = f"""model = {written(model)}.solve(X, y)
w, b = model.coef_[0], model.intercept_[0]
print("w =", w.round(3).tolist(), "b =", round(b, 3))
print("Half-width:", round(half_width(w @ w), 4))
print("Support vectors:", len(model.support_))
sides = 2 * y - 1
print("Slack in all:", round(slacks(sides, X @ w + b).sum(), 3))"""
    return board.script(lines, half_width, slacks)


def _support_caption(alphas: Floats, reach: Floats) -> str:
    idle = int(np.sum((alphas == 0) & (np.abs(reach - 1) <= ON_MARGIN)))
    also = f" The margin also touches {count(idle, 'row')} with α = 0." * bool(idle)
    return (
        f"The {np.count_nonzero(alphas)} rows with α above 0 are the support vectors, and they alone "
        f"make w.{also or ' The others can move, outside the margin, to no effect.'}"
    )


def _slack_caption(slack: Floats, total: float) -> str:
    short, wrong = int(np.count_nonzero(slack)), int(np.sum(slack > 1))
    if not short:
        return "No row falls short of the margin, so there is no slack."
    return (
        f"{count(short, 'row falls', 'rows fall')} short of the margin, by {num(total)} in all. A slack "
        f"above 1 puts a row on the wrong side, as it does for {f'{wrong:,}' if wrong else 'none'} of them."
    )


def _working(stage: int, board: Board, model: SVC, width: float) -> Panel:
    *w, b = line_of(model)
    vector, squares = point(w), " + ".join(f"{term(num(weight))}^2" for weight in w)
    if stage == 0:
        cost, give = ("", "") if np.isinf(model.C) else (r"+ C \textstyle\sum \xi", r"- \xi")
        goal = rf"\text{{minimise }} {HALF_SQUARE} {cost} \text{{, with }} y f(x) \ge 1 {give}"
        lines = [goal, rf"w = {vector} \qquad b = {num(b)}"]
    elif stage == 1:
        lines = [
            r"\text{half-width} = \frac{1}{\lVert w \rVert} = "
            + rf"\frac{{1}}{{\sqrt{{{squares}}}}} {sign_after(w)} {fixed(width, 4)}"
        ]
    elif stage == 2:
        pairs = zip(model.dual_coef_[0], model.support_vectors_, strict=True)
        terms = [f"{num(beta)} {point(x)}" for beta, x in pairs]
        shown = terms if len("".join(terms)) <= 60 else [*terms[:2], r"\cdots"]
        lines = [
            rf"w = \textstyle\sum \alpha y x = {vector}",
            f"{sign_after(model.dual_coef_, model.support_vectors_)} {signed_sum(shown)}",
        ]
    else:
        lines = [r"\xi = \max(0,\ 1 - y f(x))", board.objective(model)]
    return formula(*lines, size=0.2)


def _table(
    board: Board, reach: Floats, slack: Floats, alphas: Floats, known: tuple[bool, bool]
) -> Table:
    """`known` says whether the slack, and whether α, has been reached."""
    data = board.data
    order = np.argsort(reach.round(3), kind="stable")[:MOST_LISTED]
    rows = []
    for i in order:
        row = data.train[i]
        place = "on it" if reach[i] <= 1 + ON_MARGIN else "outside"
        place = "wrong side" if slack[i] > 1 else "inside" if slack[i] else place
        name = style.key(data.y[row], str(data.rows[row]))
        cells: list[Any] = [
            name,
            point(board.Z[i]),
            fixed(reach[i]),
            *(
                fixed(n) if shown else "–"
                for n, shown in zip((slack[i], alphas[i]), known, strict=True)
            ),
            place,
        ]
        rows.append(
            Row(cells, mark="faint" * bool(known[1] and not alphas[i]), links=[data.rows[row]])
        )
    title = "Rows by y f(x)" + f": the first {len(order)} of {len(reach):,}" * (
        len(order) < len(reach)
    )
    return Table(["Row", "Point", "y f(x)", "Slack ξ", "α", "Margin"], rows, title=title)


TIMELINE = Timeline(
    "margin",
    "Margin",
    needs("two-blobs"),
    [MARGIN, replace(C, when=("margin", "soft")), MOVED, PAIRS],
    play,
)
