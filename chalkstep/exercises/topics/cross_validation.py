"""Exercises on cross-validation."""

import numpy as np
import pandas as pd

from algorithms import KFold, KNeighborsClassifier, LeaveOneOut, StratifiedKFold
from algorithms.base import Ints
from algorithms.cross_validation import best_setting, summarise
from algorithms.scaling import Scaler
from chalkstep.data.catalogue import SOURCES
from chalkstep.exercises.kinds import Challenge, Claim, Kind, Part, Question, Score, Topic
from chalkstep.exercises.points import row_options
from chalkstep.exercises.spacing import apart
from chalkstep.figures.panels import Row, Table, formula
from chalkstep.figures.text import fixed, listing, num
from chalkstep.lessons.cross_validation.folds import MODEL
from chalkstep.lessons.cross_validation.leak import experiment
from chalkstep.lessons.cross_validation.working import mean_formula
from chalkstep.lessons.judging.trial import score_list
from chalkstep.lessons.kit.asking import Amount, Amounts, Ask, Pick, PickAll
from chalkstep.lessons.kit.setup import Setup

CLASSES = np.array(["A", "B"])
NEAREST = "cross-validation?data=own&model=knn&model-knn-k=1"
IN_THREE = "scheme=plain&folds=3&shuffle=off"
SEEN = "That lets a held-out row be its own nearest neighbour. The model never saw it."
ERRORS = "That is the share that is wrong. Accuracy is the share that is right."
KS = [1, 2, 3, 4, 6, 8, 12, 17]  # Those that the lesson's curve tries, on 20 training rows.


def _on_a_line(rng: np.random.Generator, folds: Ints) -> tuple[Ints, Ints, Ints] | None:
    """Places, classes, and each row's nearest row outside its fold, if none has two."""
    x = rng.choice(np.arange(1, 31), len(folds), replace=False)
    y = (x + rng.normal(0, 7, len(x)) > 15).astype(np.intp)
    gaps = np.sort(np.where(folds == folds[:, None], 99, abs(x - x[:, None])))
    if (gaps[:, 0] == gaps[:, 1]).any() or not 3 <= y.sum() <= len(y) - 3:
        return None
    nearest = np.zeros_like(x)
    for fold in range(folds.max() + 1):
        train = np.flatnonzero(folds != fold)
        model = KNeighborsClassifier(1).fit(x[train, None], y[train])
        for row in np.flatnonzero(folds == fold):
            *_, take, _ = model.query_steps([x[row]])
            nearest[row] = train[vars(take)["nearest"][0]]
    return x, y, nearest


def _answers_worked(x: Ints, y: Ints, nearest: Ints, rows: Ints) -> Table:
    def described(row: int) -> str:
        return f"row {row + 1} (x = {x[row]}, {CLASSES[y[row]]})"

    lines = [
        Row([described(i), described(nearest[i]), "right" if y[i] == y[nearest[i]] else "wrong"])
        for i in rows
    ]
    return Table(["Held out", "Nearest training row", "Answer"], lines)


def three_folds(rng: np.random.Generator) -> Question | None:
    folds = KFold(3).deal(range(9))
    if not (drawn := _on_a_line(rng, folds)):
        return None
    x, y, nearest = drawn
    summary = summarise(np.bincount(folds, y[nearest] == y) / 3)
    if not 0.4 < summary.mean < 1 or not summary.std > 0.01:
        return None
    parts = [
        Part(
            Ask(
                f"What is the accuracy on fold {fold + 1}?",
                Amount(score, {ERRORS: 1 - score} | ({SEEN: 1} if 0 < score < 1 else {})),
            ),
            "Give each of its rows the class of the nearest row in the other two folds.",
            [
                _answers_worked(x, y, nearest, np.flatnonzero(folds == fold)),
                f"Accuracy = {round(3 * score)}/3 = {fixed(score)}.",
            ],
            f"{NEAREST}&{IN_THREE}&step={4 + 3 * fold}",
        )
        for fold, score in enumerate(summary.scores.tolist())
    ]
    best = "That is the best fold. Every fold counts equally in the mean."
    summed = "That is the sum of the scores. Divide by the number of folds."
    slips = {best: summary.scores.max(), summed: summary.scores.sum()}
    parts.append(
        Part(
            Ask("What is the cross-validated accuracy?", Amount(summary.mean, slips)),
            "Take the mean of the three folds' scores.",
            [formula(mean_formula(summary))],
            f"{NEAREST}&{IN_THREE}&step=last",
        )
    )
    given = (
        "Cross-validate the nearest-neighbour classifier (k = 1) with three folds, unshuffled: "
        "rows 1 to 3, rows 4 to 6 and rows 7 to 9."
    )
    table = pd.DataFrame({"x": x, "class": CLASSES[y]})
    return Question([given], parts, table=table, label="class")


def leave_one_out(rng: np.random.Generator) -> Question | None:
    if not (drawn := _on_a_line(rng, LeaveOneOut().deal(range(7)))):
        return None
    x, y, nearest = drawn
    wrong = np.flatnonzero(y[nearest] != y)
    if not 1 <= len(wrong) <= 4:
        return None
    names, score = row_options(range(7)), 1 - len(wrong) / 7
    link = f"{NEAREST}&scheme=loo&step=last"
    parts = [
        Part(
            Ask("Which rows get a wrong answer?", PickAll(names, [[names[i] for i in wrong]])),
            "Cover one row, and give it the class of the nearest of the other six. Repeat for each.",
            [_answers_worked(x, y, nearest, np.arange(7))],
            link,
        ),
        Part(
            Ask("What is the leave-one-out accuracy?", Amount(score, {SEEN: 1, ERRORS: 1 - score})),
            "Each of the seven folds scores 0 or 1. Take their mean.",
            [f"Accuracy = {7 - len(wrong)}/7 = {fixed(score)}."],
            link,
        ),
    ]
    given = "Judge the nearest-neighbour classifier (k = 1) by leaving one row out at a time."
    table = pd.DataFrame({"x": x, "class": CLASSES[y]})
    return Question([given], parts, table=table, label="class")


def scale_in_a_fold(rng: np.random.Generator) -> Question | None:
    x, fold = rng.choice(np.arange(1, 21), 6, replace=False), int(rng.integers(3))
    train, held = list(KFold(3).split(x))[fold]
    if x[train].sum() % 4:
        return None
    inside, leaky, own = (
        Scaler.learn(x[rows, None].astype(float), "standard") for rows in (train, ..., held)
    )
    mean, sd = inside.offset.item(), inside.unit.item()
    leak = "That uses all six rows, so the held-out ones leak into the model."
    means = {
        leak: x.mean(),
        "That uses the held-out rows. Learn from the training rows.": own.offset.item(),
    }
    sds = {
        leak: leaky.unit.item(),
        "That is the variance. Take its square root.": sd**2,
        "That divides by one less than the number of rows.": x[train].std(ddof=1),
    }
    if not (apart(mean, *means.values(), gap=0.3) and apart(sd, *sds.values(), gap=0.1)):
        return None
    link = f"{NEAREST}&{IN_THREE}&scaling=standard&step={3 + 3 * fold}"
    squares = " + ".join(f"({value} − {num(mean)})²" for value in x[train])
    parts = [
        Part(
            Ask("What mean is subtracted from x in this round?", Amount(mean, means)),
            "Scaling is part of fitting, so it may look only at the rows that the model learns from.",
            [
                f"The training rows are {listing(map(str, train + 1))}. "
                f"Their mean is ({' + '.join(map(str, x[train]))}) / 4 = {num(mean)}."
            ],
            link,
        ),
        Part(
            Ask("By what standard deviation is it then divided?", Amount(sd, sds)),
            "Use the same rows: the square root of their mean squared gap from that mean.",
            [f"sd = √([{squares}] / 4) = {num(sd)}."],
            link,
        ),
    ]
    given = (
        f"In this round of cross-validation, rows {listing(map(str, held + 1))} are held out. The model "
        "needs x standardised, with no leak. A standard deviation divides by the number of rows."
    )
    table = pd.DataFrame({"x": x, "class": CLASSES[np.arange(6) % 2]})
    return Question([given], parts, table=table, label="class")


def choose_k(rng: np.random.Generator) -> Question | None:
    seed = int(rng.integers(10_000))
    table = SOURCES["xor"].load(30, 0.3, seed).to_numpy()
    X, y = table[:, :2].astype(float), table[:, 2] == "B"
    held, trained = np.zeros((2, len(KS), 3))
    for fold, (train, test) in enumerate(StratifiedKFold(3).split(X, y)):
        model = KNeighborsClassifier(1).fit(X[train], y[train])
        right = model.predict_for_each_k(X, KS) == y
        held[:, fold], trained[:, fold] = right[:, test].mean(axis=1), right[:, train].mean(axis=1)
    means = held.mean(axis=1)
    best, shown = best_setting(means), range(5)
    summary = summarise(held[best])
    if best not in shown[1:] or summary.std < 0.01:
        return None
    names = [f"k = {KS[i]}" for i in shown]
    link = (
        f"cross-validation?timeline=curve&data=xor&n=30&noise=0.3&seed={seed}&test=0&model=knn"
        f"&folds=3&shuffle=off&scaling=none&step={best}"
    )
    spreads = {
        "That is the variance. Take its square root.": summary.std**2,
        "That divides by one less than the number of folds.": summary.scores.std(ddof=1),
    }
    boxes = [Amount(summary.mean, name="mean"), Amount(summary.std, spreads, name="sd")]
    flattered = {
        "That does best on its own training rows, which says little about new ones.": names[0]
    }
    squares = " + ".join(f"({num(score)} − {num(summary.mean)})²" for score in summary.scores)
    parts = [
        Part(
            Ask(
                "Which k does cross-validation choose?",
                Pick(
                    names, [names[i] for i in shown if np.isclose(means[i], means[best])], flattered
                ),
            ),
            "Compare the mean accuracy on the held-out folds.",
            [
                f"{names[i]}: ({' + '.join(map(num, held[i]))}) / 3 = {fixed(means[i])}."
                for i in shown
            ],
            link,
        ),
        Part(
            Ask(
                f"For {names[best]}, what are the mean and standard deviation of the held-out scores?",
                Amounts(boxes),
            ),
            "The sd is the square root of the mean squared gap from the mean.",
            [f"The mean is {fixed(summary.mean)}. sd = √([{squares}] / 3) = {fixed(summary.std)}."],
            link,
            on_paper="For that k (the lowest, if some tie), what are the mean and standard "
            "deviation of the held-out scores?",
        ),
    ]
    rows = [Row([str(KS[i]), fixed(trained[i].mean(), 2), *map(num, held[i])]) for i in shown]
    given = (
        "These are the accuracies of k-nearest neighbours, on its training rows and on each "
        "held-out fold. A standard deviation divides by the number of folds."
    )
    return Question([given, Table(["k", "Training", "Fold 1", "Fold 2", "Fold 3"], rows)], parts)


def _fooled(setup: Setup) -> Score:
    run = experiment(MODEL.entrant(setup.link.values), setup.link.values)
    leaky, honest = score_list(run.leaky).mean(), score_list(run.honest).mean()
    says = f"The leak reports {fixed(leaky)}. Choosing inside each fold reports {fixed(honest)}."
    return Score(bool(leaky >= 0.95 - 1e-9), says)


KINDS = [
    Kind("folds", "Three folds by hand", three_folds, whole_run=True),
    Kind("leave-one-out", "Leave one out", leave_one_out),
    Kind("scaling", "Scale inside the fold", scale_in_a_fold),
    Kind("choose", "Choose a setting", choose_k),
]
CLAIMS = [
    Claim(
        "prepare-first",
        "If the model is fitted afresh in each fold, choosing its features on all the rows cannot flatter it.",
        False, "The held-out rows then help to choose. On pure noise that scores over 0.8, and "
        "the same model gets about 0.5 on new rows.",
        "cross-validation?timeline=leak&step=last",
    ),
    Claim(
        "any-order", "As every row is held out once, the order of the table makes no difference.", False,
        "This table is sorted by species, so each unshuffled fold is a species that its model never "
        "saw. The accuracy is 0.",
        "cross-validation?data=iris&scheme=plain&folds=3&shuffle=off&step=last",
    ),
    Claim(
        "winner", "The best score among many settings tends to overstate how the winner does on new rows.",
        True, "It was picked for being high. These labels mean nothing, yet the best k scores 0.600, "
        "and does worse on the test rows.",
        "cross-validation?timeline=curve&data=uniform&n=100&seed=7&step=last",
    ),
    Claim(
        "no-luck", "Leaving one out gives the same score for an ID3 tree however the rows are shuffled.",
        True, "Each row is a fold of its own, so there is only one way to deal them. These 14 days "
        "make 14 folds, and 3 get a wrong answer.",
        "cross-validation?data=play-tennis&model=id3&scheme=loo&step=last",
    ),
]  # fmt: skip
CHALLENGES = [
    Challenge(
        "fooled", "Fool yourself",
        "Make the leak report a mean accuracy of at least 0.95 on pure noise.",
        "cross-validation?timeline=leak&features=100&keep=4&rows=100&step=7",
        ["features", "keep", "rows"], _fooled,
        "Luck is easiest to find among many features, and hardest to disprove with few rows.",
    )
]  # fmt: skip
TOPIC = Topic("cross-validation", KINDS, CLAIMS, CHALLENGES)
