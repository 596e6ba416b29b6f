"""What the quiz asks before each frame."""

from typing import Any

import numpy as np

from algorithms.base import Floats
from algorithms.log_loss import softmax
from algorithms.logistic import Update
from algorithms.one_vs_one import is_tied, sum_confidence
from chalkstep.figures.linear import weight_words
from chalkstep.figures.rounding import as_shown
from chalkstep.figures.text import count, listing, num, point
from chalkstep.lessons.kit.asking import Amount, Ask, Pick
from chalkstep.lessons.kit.quizzing import worked_ask
from chalkstep.lessons.logistic_regression.quiz import NO_BIAS, UPHILL

NO_SUM = "That is exp(z) alone. Divide it by the sum over all the classes."
FURTHEST = "That score is the furthest from 0, but it is negative. The highest score wins."
TIE = "a tie"
MOST_OPTIONS = 8
MOST_SCORES = 5  # More than this are tedious to put through a softmax.
CLEAR = 0.01  # A lead that shows in numbers of three decimals, even after several are added.


def about_a_score(model: Any, i: int, query: Floats, score: float) -> Ask | None:
    """Only for a straight boundary, whose score can be worked by hand."""
    if getattr(model, "kernel", "") == "rbf":
        return None
    weights = np.append(model.coef_, model.intercept_)
    return _score(f"Model {i + 1} learns", weights, query, score)


def about_claims(scores: Floats) -> Ask:
    claims = Amount(int(np.sum(scores > 0)), slack=0)
    return Ask("How many of the models claim the query?", claims)


def about_the_highest(classes: list[str], scores: Floats) -> Ask | None:
    furthest = int(np.abs(scores).argmax())
    slips = {FURTHEST: classes[furthest]} if furthest != scores.argmax() else {}
    return _leader("Which class does the query get in the end?", classes, scores, slips)


def about_votes(classes: list[str], votes: Floats) -> Ask | None:
    if len(classes) > MOST_OPTIONS or TIE in classes:
        return None
    right = TIE if is_tied(votes[None])[0] else classes[int(votes.argmax())]
    return Ask("What do the votes make of the query?", Pick([*classes, TIE], [right]))


def about_a_tie(classes: list[str], votes: Floats, scores: Floats) -> Ask | None:
    """Who wins it, or with no tie, the sum that would have broken one."""
    confidence, by_hand = sum_confidence(np.array([scores, scores.round(3)]), len(classes))
    tied = np.flatnonzero(votes == votes.max())
    if len(tied) == 1:
        prompt = f"What do the scores for {classes[tied[0]]} add up to, less the scores against it?"
        return worked_ask(prompt, confidence[tied[0]], by_hand[tied[0]])
    prompt = (
        "For each tied class, add the scores for it and take away those against it. Which wins?"
    )
    return _leader(prompt, [classes[c] for c in tied], confidence[tied], {})


def about_softmax(
    classes: list[str], query: Floats, seen: Update, before: Update, step: Update
) -> Ask | None:
    """In turn a score, a p and a weight, passing over one that has barely moved since `seen`.

    `seen` is the update on screen, and `before` the one just before this.
    """
    z, was = (update.weights @ np.append(query, 1) for update in (step, seen))
    c, lead = int(np.abs(z - was).argmax()), f"After update {step.n_iter},"
    asks = [
        lambda: _weight(classes, int(was.argmax()), seen, before, step),
        lambda: _score(f"{lead} {classes[c]} has", step.weights[c], query, z[c], was[c]),
        lambda: _chance(lead, classes, z, was),
    ]
    turn = seen.n_iter % len(asks)
    return next(filter(None, (make() for make in asks[turn:] + asks[:turn])), None)


def _weight(
    classes: list[str], worked: int, seen: Update, before: Update, step: Update
) -> Ask | None:
    """The weight that has moved most, outside the class whose update is `worked` on screen."""
    moved = np.abs(step.weights - seen.weights) * (np.arange(len(classes)) != worked)[:, None]
    c, j = divmod(int(moved.argmax()), moved.shape[1])
    (old, g), name = as_shown([before.weights[c, j], before.gradient[c, j]]), ["w₁", "w₂", "b"][j]
    return worked_ask(
        f"Before update {step.n_iter}, {classes[c]} has {name} = {num(old)}, and the gradient for it is "
        f"{num(g)}. The rate is {step.rate:g}. What is {name} after the update?",
        step.weights[c, j],
        old - step.rate * g,
        {UPHILL: old + step.rate * g},
        seen.weights[c, j],
    )


def about_boosting(classes: list[str], rounds: int, scores: Floats, before: Floats) -> Ask | None:
    if rounds > 2 and (chance := _chance(f"After round {rounds},", classes, scores, before)):
        return chance
    slips = {"That is one tree a round, which is enough only for two classes.": float(rounds)}
    prompt = f"How many trees will boosting have grown after {count(rounds, 'round')}?"
    return Ask(prompt, Amount(rounds * len(classes), slips, slack=0))


def _score(
    lead: str, weights: Floats, query: Floats, score: float, before: float = np.nan
) -> Ask | None:
    return worked_ask(
        f"{lead} {weight_words(weights)}. What is its score at the query, x = {point(query)}?",
        score,
        as_shown(weights) @ np.append(as_shown(query), 1),
        {NO_BIAS: score - weights[-1]},
        before,
    )


def _chance(lead: str, classes: list[str], z: Floats, before: Floats) -> Ask | None:
    if len(z) > MOST_SCORES or np.abs(z).max() > 12:
        return None
    p, by_hand, was = softmax(np.array([z, as_shown(z), before]))
    c = int(np.abs(p - was).argmax())
    scores = listing(map(num, z))
    prompt = (
        f"{lead} the query's scores are {scores}, in the table's order. What is p for {classes[c]}?"
    )
    return worked_ask(prompt, p[c], by_hand[c], {NO_SUM: np.exp(z[c])}, was[c])


def _leader(prompt: str, names: list[str], scores: Floats, slips: dict[str, str]) -> Ask | None:
    second, first = np.sort(scores)[-2:]
    if len(names) > MOST_OPTIONS or first - second < CLEAR:
        return None
    return Ask(prompt, Pick(names, [names[int(scores.argmax())]], slips))
