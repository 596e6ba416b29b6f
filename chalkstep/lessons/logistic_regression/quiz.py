"""What the quiz asks before each frame."""

from collections.abc import Mapping, Sequence

import numpy as np

from algorithms import LogisticRegression
from algorithms.base import Floats, Ints
from algorithms.classification_metrics import precision, recall
from algorithms.log_loss import log_loss, sigmoid
from algorithms.logistic import Update
from chalkstep.data.dataset import Dataset
from chalkstep.figures.linear import weight_words
from chalkstep.figures.rounding import as_shown
from chalkstep.figures.text import count, num, point
from chalkstep.lessons.kit.asking import Amount, Ask, Pick
from chalkstep.lessons.kit.quizzing import worked_ask

NO_BIAS = "That leaves out the bias b."
WRONG_WAY_ROUND = "That is 1 − p. The sigmoid has exp(−z) in it, with a minus sign."
OTHER_CLASS = "That is the loss for the other class. It is −ln p if y = 1, and −ln(1 − p) if y = 0."
BASE_TEN = "That uses the logarithm to base 10. The loss needs the natural one, ln."
UPHILL = "That adds the step, which goes uphill. Subtract rate × gradient."
CLEAR = 0.0002  # Losses this far apart differ in the four decimals that are shown.


def about_a_row(data: Dataset, worked: Ints, shown: list[Update], step: Update) -> Ask | None:
    """In turn a worked row's p, loss and z under the new weights, or its z if the others barely move."""
    turn = shown.index(step) - 1
    if turn < 0:
        return None
    row, weights = data.train[worked[turn // 3 % len(worked)]], step.weights[0]
    x, y = np.append(data.Z[row], 1), int(data.y[row])
    z: Floats = np.array([weights @ x, as_shown(weights) @ as_shown(x), shown[turn].weights[0] @ x])
    lead = (
        f"Update {step.n_iter} gives {weight_words(weights)}. Row {data.rows[row]} has "
        f"x = {point(x[:-1]) if len(x) > 2 else num(x[0])} and y = {y}. What is its new"
    )
    ask = None
    if turn % 3 == 0:
        p, by_hand, before = sigmoid(z)
        ask = worked_ask(f"{lead} p?", p, by_hand, {WRONG_WAY_ROUND: 1 - p}, before)
    elif turn % 3 == 1:
        loss, by_hand, before = log_loss(z[:, None], np.full((3, 1), y))
        slips = {OTHER_CLASS: loss + (2 * y - 1) * z[0], BASE_TEN: loss / np.log(10)}
        ask = worked_ask(f"{lead} loss?", loss, by_hand, slips, before)
    return ask or worked_ask(f"{lead} score z?", z[0], z[1], {NO_BIAS: z[0] - weights[-1]}, z[2])


def about_a_race(runs: Mapping[str, list[Update]], shown: list[int], n: int) -> Ask | None:
    """In turn, who leads, and which way the boldest solver that is still running goes."""
    turn = shown.index(n) - 1
    if turn < 0:
        return None
    losses = {name: run[min(n, len(run) - 1)].loss for name, run in runs.items()}
    running = [name for name, run in runs.items() if len(run) > n]
    change = losses[running[-1]] - runs[running[-1]][shown[turn]].loss
    first, *others = sorted(losses, key=losses.__getitem__)
    if turn % 2 == 0 and others and losses[others[0]] - losses[first] > CLEAR:
        prompt = f"Which will have the lowest loss after {count(n, 'update')}?"
        return Ask(prompt, Pick(list(runs), [first]))
    if abs(change) <= CLEAR:
        return None
    prompt = f"For {running[-1]}, will the loss after update {n} be lower or higher than it is now?"
    return Ask(prompt, Pick(["lower", "higher"], ["higher" if change > 0 else "lower"]))


def about_precision(threshold: float, confusion: Ints, before: Ints) -> Ask | None:
    (_, fp), (fn, tp) = confusion
    return worked_ask(
        f"At a threshold of {threshold:g}, TP = {tp}, FP = {fp} and FN = {fn}. What is the precision?",
        precision(confusion),
        precision(confusion),
        {"That is the recall. Precision divides by the rows called positive.": recall(confusion)},
        precision(before),
    )


def about_the_penalty(
    models: Sequence[LogisticRegression], xs: Sequence[float], i: int
) -> Ask | None:
    """Twice only, since the answer is always the same."""
    if i % 6 != 1 or np.linalg.norm(models[i].coef_) - np.linalg.norm(models[i - 1].coef_) < 0.002:
        return None
    slip = "That would follow from a stronger penalty. A larger C is a weaker one."
    return Ask(
        f"C rises from {xs[i - 1]:g} to {xs[i]:g}. What happens to the length of the weights?",
        Pick(["It grows", "It shrinks", "It stays the same"], ["It grows"], {slip: "It shrinks"}),
    )


def about_terms(models: Sequence[LogisticRegression], xs: Sequence[float], i: int) -> Ask | None:
    terms = models[i].n_features_in_
    if not i or terms == xs[i]:  # With one feature, the degree is the answer.
        return None
    slips = {"That counts the bias too.": terms + 1.0}
    prompt = f"At degree {xs[i]}, how many terms will the score have, besides the bias?"
    return Ask(prompt, Amount(terms, slips, slack=0))
