"""The loss over hundreds of rounds, and where early stopping would end them."""

from dataclasses import replace
from functools import partial

from algorithms.base import Floats
from algorithms.trees.boosting import has_stalled
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures import style
from chalkstep.figures.charts import labels, line
from chalkstep.figures.panels import Across, Down, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, num
from chalkstep.lessons.ensembles.boosted import RATE, Boosted, BoostedPicture, when
from chalkstep.lessons.ensembles.scripts import script
from chalkstep.lessons.gradient_boosting.model import NEEDS, fitted, tree_settings
from chalkstep.lessons.kit.lesson import SWEEP_PACE, Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.script import Script
from chalkstep.lessons.kit.settings import Ladder, Number, Values

MOST = Ladder("most", "Rounds", 100, (50, 100, 200, 300, 500, 700, 1000))
PATIENCE = Number(
    "patience", "Patience", 10, 1, 50,
    help="Early stopping ends at a round that beats none of this many before it.",
)  # fmt: skip
HELD_OUT, FEWEST_ROWS = 0.2, 10


def play(data: Dataset, values: Values) -> Run[int]:
    if len(data.train) < max(FEWEST_ROWS, len(data.classes) + 1):
        raise Unsuitable("There are too few training rows to hold some out for early stopping.")
    most, patience = values["most"], values["patience"]
    # A patience that outlasts the run holds the rows out, but lets the curves go on past the stop.
    watching = {
        "n_iter_no_change": most,
        "validation_fraction": HELD_OUT,
        "random_state": data.seed,
    }
    boosted = fitted(data, values, most, **watching)
    judged, last = boosted.losses["validation"], len(boosted.rounds)
    stop = next(
        (n for n in range(1, last + 1) if has_stalled(judged[1 : n + 1], patience, 0)), None
    )
    name, losses = list(boosted.losses.items())[-1]
    best = int(losses.argmin())
    curves = boosted.loss_curves(reach=min(max(1.1, 1.05 * losses.max() / (losses[0] or 1)), 3))
    if stop:
        low, high = curves.layout["yaxis"]["range"]
        side = "bottom right" if stop < most / 2 else "bottom left"
        words = labels([stop], [high], [f"early stop: round {stop}"], style.ACCENT, 13, side)
        marks = [line([stop, stop], [low, high], style.ACCENT, 1.5), words]
        curves = replace(curves, traces=[*curves.traces, *marks])
    plane = Plane(data)
    picture = BoostedPicture(boosted, plane)

    def frame(number: int) -> Frame:
        if number == stop:
            remark = (
                f"Early stopping ends here: on the validation rows it beats "
                f"none of the last {count(patience, 'round')}."
            )
        elif number == best:
            remark = f"No round does better on the {name} rows."
        else:
            remark = f"The {name} loss is lowest, at {num(losses[best])}, {when(best)}."
        ending = f" {boosted.stop_words()}" if number == last else ""
        working = [
            replace(curves, cursor=number, size=2.2),
            formula(
                _stopping_rule(boosted.losses["validation"], number, patience, stop),
                title="Early stopping, on the validation rows",
                size=0,
            ),
            boosted.loss_table(number),
        ]
        return Frame(
            f"After {count(number, 'round')} {boosted.loss_words(number)}. {remark}{ending}",
            Across([picture.after(number, size=1.1), Down(working)]),
            move=f"Go to round {number}",
            code=[has_stalled],
            label=f"round {number}",
        )

    shown = sorted({*thinned(range(1, last + 1), 40, 10), max(best, 1), stop or last})
    held = f"{len(boosted.parts['validation'])} training rows are held out to decide when to stop"
    outcome = "the curves go on past the stop" if stop else "they never call for it"
    notes = [*plane.notes(painted=True), f"{held}; {outcome}."]
    start, repeat = shown.index(stop or last), partial(_script, boosted, patience)
    return Run(shown, frame, notes=notes, start=start, pace=SWEEP_PACE, script=repeat)


def _script(boosted: Boosted, patience: int) -> Script:
    return script(
        boosted.model,
        f"""_, *rounds = model.steps(X, y)  # With so much patience, it runs to the end.
for step in rounds[9::10]:
    print(f"Round {{step.n_estimators}}: training {{step.loss:.3f}}, validation {{step.held_out_loss:.3f}}")

model.n_iter_no_change, model.tol = {patience}, 0
print("With early stopping, the last round is", model.fit(X, y).n_estimators_)""",
    )


def _stopping_rule(judged: Floats, number: int, patience: int, stop: int | None) -> str:
    if stop and number > stop:
        then = num(judged[stop], 4)
        return rf"\text{{would have ended at round {stop}, with loss}} = {then}"
    if number <= patience:
        return rf"\text{{loss}} = {num(judged[number], 4)} \text{{, and it is too soon to judge}}"
    sign, verdict = (r"\ge", "stop") if number == stop else ("<", "go on")
    now, worst = judged[number], judged[number - patience : number].max()
    digits = next((n for n in range(4, 13) if num(now, n) != num(worst, n)), 4)
    return (
        rf"\text{{loss}} = {num(now, digits)} {sign} {num(worst, digits)} = "
        rf"\text{{worst of the last {patience}: {verdict}}}"
    )


TIMELINE = Timeline(
    "loss", "Loss", NEEDS, lambda data: [MOST, RATE, *tree_settings(data), PATIENCE], play
)
