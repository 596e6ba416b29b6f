"""XGBoost."""

from typing import Any

from chalkstep.data.dataset import Dataset
from chalkstep.lessons.ensembles.boosted import class_setting, column_of
from chalkstep.lessons.ensembles.rounds import play_rounds
from chalkstep.lessons.kit.lesson import Example, Lesson, Run, Timeline
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.xgboost import inside, library, missing, sweeps
from chalkstep.lessons.xgboost.model import CONTENDER, NEEDS, ROUNDS, SETTINGS, Gradients, fitted

THEORY = r"""
XGBoost runs the rounds of gradient boosting, but grows each tree from two numbers for each row: the
**gradient** $g$ of its loss, and the **Hessian** $h$, the loss's curvature. $G$ and $H$ are their sums
over a node.

| Task | $g$ | $h$ |
|---|---|---|
| A number | $F - y$ | $1$ |
| Two classes | $p - y$ | $p(1 - p)$ |
| $K$ classes, a tree for each | $p_k - y_k$ | $\lvert g \rvert$ |

That last $h$ is not the true curvature, $p_k (1 - p_k)$. It is the library's stand-in, which keeps every
leaf weight between −1 and 1. Before version 3.5 the library used $2 p_k (1 - p_k)$.

$$\text{leaf weight} = -\frac{G}{H + \lambda} \qquad
\text{gain} = \frac{G_L^2}{H_L + \lambda} + \frac{G_R^2}{H_R + \lambda} - \frac{G^2}{H + \lambda}$$

The paper puts $\tfrac12$ before that gain. The library leaves it out, and so does this page.

- **$\lambda$, the L2 penalty,** shrinks every leaf, and those with little $H$ most.
- **$\alpha$, the L1 penalty,** comes off the size of $G$ in both formulas, so a leaf with
  $\lvert G \rvert \le \alpha$ is exactly 0.
- **$\gamma$** acts once a tree has grown to `max_depth`. It cuts splits that gain less, from the leaves
  up, so a weak split stays if a good one hangs below it.
- **`min_child_weight`** refuses a branch whose $H$ is less. That counts rows only in regression: a row
  that a classifier is sure of, and right about, weighs almost nothing.

**Missing values** are not filled in. Each split tries them on both sides, and keeps the better way.

**What the real library adds** is mostly speed. By default it sorts each feature into at most 256 bins
and tries only their edges, where this page tries every cut (`tree_method="exact"`). It also skips the
empty cells of sparse data, works on many cores, a GPU or several machines, streams data that does not
fit in memory, and can sample rows and features.
"""


def _rounds(data: Dataset, values: Values) -> Run[Any]:
    return play_rounds(Gradients(fitted(data, values, values["rounds"]), column_of(data, values)))


LESSON = Lesson(
    path="xgboost",
    title="XGBoost",
    section="Ensembles",
    order=100,
    summary="Boosting with the loss's curvature, and a price on every leaf.",
    theory=THEORY,
    timelines=[
        Timeline(
            "rounds",
            "Rounds",
            NEEDS,
            lambda data: [ROUNDS, *SETTINGS, *class_setting(data)],
            _rounds,
        ),
        inside.TIMELINE,
        missing.TIMELINE,
        *sweeps.TIMELINES,
        library.TIMELINE,
    ],
    contenders=[CONTENDER],
    cover="step=last",
    examples=[
        Example(
            "Twenty students by hand",
            "Every p is 0.5, so g is ±0.5 and h is 0.25. Add them up on each side, and check the gain.",
            "timeline=tree&data=hours-studied&depth=2&step=0",
        ),
        Example(
            "Weight is not a row count",
            "Seven rows of h ≈ 0.245 cannot make two branches that weigh 1 each, so the tree never "
            "splits. Lower the least child weight to 0.",
            "timeline=tree&data=maximal-margin&step=0",
        ),
        Example(
            "Gamma cuts from below",
            "On XOR the first split gains less than γ, yet it stays, because good splits hang below it.",
            "timeline=tree&data=xor&noise=0.3&gamma=10&step=last",
        ),
        Example(
            "Which way do gaps go?",
            "Short flippers were blanked, and the tree learns to send them left. Blank high values instead.",
            "timeline=missing&data=penguins&class=Gentoo&step=2",
        ),
        Example(
            "L1 silences leaves",
            "Drag the slider. Leaves become exactly 0, which λ never makes them, until only the mean is left.",
            "timeline=alpha&data=wave&step=6",
        ),
    ],
)
