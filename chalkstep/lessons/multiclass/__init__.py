"""Several classes."""

from chalkstep.lessons.kit.lesson import Example, Lesson
from chalkstep.lessons.multiclass import model, one_vs_one, one_vs_rest, softmax, trees

THEORY = r"""
One boundary parts two classes. There are three usual ways to reach $K$ of them.

| | Models | Each learns from | The answer |
|---|---|---|---|
| **One-vs-rest** | $K$ | all the rows | the highest score |
| **One-vs-one** | $K(K-1)/2$ | the rows of two classes | the most votes |
| **Softmax** | one, with $K$ scores | all the rows | the highest probability |

With one-vs-rest, some places are claimed by no model and some by several, which is why scores are compared.
A class that lies between the others cannot be cut off by one line. With one-vs-one, votes can go round in a
circle and **tie**; the summed scores then decide.

**Softmax** gives class $k$ the score $z_k = w_k \cdot x + b_k$ and the probability
$p_k = e^{z_k} / \sum_j e^{z_j}$. The loss is the **cross-entropy**, the mean of $-\ln p$ for each row's own
class. The gradient for class $k$ is the mean of $(p_k - y_k)\,x$,
where $y_k$ is 1 for its rows and 0 for others.

**Trees and forests need no change**, since a leaf can count any number of classes. **Boosting does**: it
keeps a score for each class, grows $K$ trees a round, and puts the scores through a softmax.
"""

LESSON = Lesson(
    path="multiclass",
    title="Several classes",
    section="Lines and margins",
    order=70,
    summary="Combine two-class models, or train one softmax.",
    theory=THEORY,
    timelines=[one_vs_rest.TIMELINE, one_vs_one.TIMELINE, softmax.TIMELINE, trees.TIMELINE],
    contenders=model.CONTENDERS,
    examples=[
        Example(
            "Nobody claims the middle",
            "All three scores at the star are below 0. Step on, and the least negative wins.",
            "data=blobs&query=0,-0.2&step=3",
        ),
        Example(
            "A class in between",
            "No line cuts the middle strip from the rest, so its model claims no row at all. Try one-vs-one.",
            "data=stretched&step=1",
        ),
        Example(
            "A three-way tie",
            "Each class wins one of its two contests at the star. Step on to break the tie.",
            "timeline=pairs&data=blobs&n=30&noise=0.6&seed=2&base=linear&query=-0.4,-1.9&step=3",
        ),
        Example(
            "Softmax on the penguins",
            "Three scores are trained together, and their probabilities always add up to 1.",
            "timeline=softmax&data=penguins&step=1",
        ),
        Example(
            "Boosting needs K trees",
            "The tree and the forest took three classes as they were. Boosting grows three trees a round.",
            "timeline=trees&data=blobs&step=2",
        ),
    ],
)
