"""Cross-validation."""

from chalkstep.lessons.cross_validation import curve, folds, leak
from chalkstep.lessons.kit.lesson import Example, Lesson

THEORY = r"""
A model's score on its own training rows says little about new ones. In **$k$-fold cross-validation**
the rows are shuffled and dealt into $k$ folds. Each fold is held out **exactly once**, while a new
model is fitted on the others and scored on it. The mean of the $k$ scores estimates how the method
does on new rows. Their standard deviation shows how much the folds differ. It is not a confidence
interval, since the folds share most of their training rows.

| Folds | How they are dealt | Use |
|---|---|---|
| Plain | in runs, whatever the classes | shuffle first, or a sorted table gives folds of one class |
| Stratified | each class is shared out evenly | the usual choice for a classifier |
| Leave one out | each row is a fold | small tables: it takes $n$ fits |

**Choosing a setting.** Cross-validate each value and take the best. A model that **overfits** does
well on its training rows and worse on held-out ones. One that **underfits** does badly on both. The
winning score is a little flattering, because it was picked for being high. So keep **test rows** that
play no part in the choice, and use them once, at the end.

**Prepare inside the fold.** Scaling, filling gaps and choosing features all learn from data. Done
before the split, they let the held-out rows shape the model that is judged on them. With scaling
that leak is usually small. With choosing features, it can make pure noise look predictable.

**Supervised and unsupervised.** All this needs labels to mark the answers against, so it is for
supervised learning. A clustering has no right answers, and is judged by its own shape (the
silhouette) or by its likelihood (BIC).
"""

LESSON = Lesson(
    path="cross-validation",
    title="Cross-validation",
    section="Judging models",
    order=150,
    summary="Judge each row with a model that never saw it.",
    theory=THEORY,
    timelines=[folds.TIMELINE, curve.TIMELINE, leak.TIMELINE],
    cover="step=5",
    examples=[
        Example(
            "Forget to shuffle",
            "The table is sorted by species, so each fold is a species that its model never saw, "
            "and every answer is wrong. Turn Shuffle on.",
            "data=iris&scheme=plain&folds=3&shuffle=off&step=last",
        ),
        Example(
            "Leave one out, by hand",
            "Fourteen days, fourteen trees. ID3 fits its training days perfectly, yet misses 3 "
            "of the 14 left out.",
            "data=play-tennis&model=id3&scheme=loo&step=0",
        ),
        Example(
            "Fill and scale in each fold",
            "Step from fit to fit: the mean used for scaling shifts, since each fold has other training rows.",
            "data=penguins&use=all&step=4",
        ),
        Example(
            "Choose a tree's depth",
            "Training accuracy climbs all the way to 1. Held-out accuracy peaks, then falls as "
            "the tree overfits.",
            "timeline=curve&data=moons&noise=0.35&model=cart&step=0",
        ),
        Example(
            "The winner is flattered",
            "These labels mean nothing, yet the best k scores 0.600. On the untouched test "
            "rows, its luck runs out.",
            "timeline=curve&data=uniform&n=100&seed=7&step=last",
        ),
        Example(
            "Preparing first is not harmless",
            "Features chosen on all the rows score over 0.8 on pure noise. Chosen inside each "
            "fold, they do not.",
            "timeline=leak&step=7",
        ),
    ],
)
