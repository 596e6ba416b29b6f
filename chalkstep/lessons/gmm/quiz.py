"""What the quiz asks before an E step and before an M step."""

import numpy as np

from algorithms.gmm import Maximise, Mixture, log_joint
from algorithms.log_loss import log_sum_exp, softmax
from chalkstep.data.dataset import Dataset
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import listing
from chalkstep.lessons.gmm.working import from_log
from chalkstep.lessons.kit.asking import Amount, Ask
from chalkstep.lessons.kit.clustering import pick_centre
from chalkstep.lessons.kit.quizzing import by_eye


def likeliest(plane: Plane, mixture: Mixture, row: int) -> Ask | None:
    """For points that have no shares yet, and only if the nearest mean clearly wins."""
    x = plane.data.Z[[row]]
    (r,), distances = softmax(log_joint(x, mixture)), np.linalg.norm(x - mixture.means, axis=1)
    if r.max() < 0.6 or r.argmax() != distances.argmin() or not by_eye(plane, distances):
        return None
    return Ask(
        f"Click the mean that will take the largest share of row {plane.data.rows[row]} (ringed).",
        pick_centre(plane, mixture.means, [int(r.argmax())], "mean"),
    )


def share(data: Dataset, mixture: Mixture, row: int) -> Ask | None:
    joint = log_joint(data.Z[[row]], mixture)
    (r,), c = softmax(joint), int(joint.argmax())
    if r[c] > 0.999 or joint.max() < -200:
        return None
    given = f"the components’ π N(x) will be {listing(map(from_log, joint[0]))}"
    if len(r) > 3:
        own, rest = from_log(joint[0, c]), from_log(log_sum_exp(np.delete(joint, c, axis=1))[0])
        given = f"π N(x) will be {own} for component {c + 1}, and {rest} for all the rest"
    return Ask(
        f"At row {data.rows[row]} (ringed), {given}. What is component {c + 1}’s responsibility?",
        Amount(r[c]),
    )


def refit(data: Dataset, step: Maximise, before: Mixture, floor: float) -> Ask | None:
    """A mean, a weight and a variance in turn, each for the component in which it changes most."""
    axis, n = data.axes[0], len(data.Z)
    along = f"along {'scaled ' * data.scaled}{data.numeric[axis][:30]}"
    new, old = (
        np.array([m.means[:, axis], m.weights, m.matrices[:, axis, axis]]) for m in (step, before)
    )
    own_variance = step.covariance_type in ("full", "diag") and floor < 1e-4 * new[2].min()
    turn = (step.n_iter - 1) % (3 if own_variance else 2)
    c = int(np.abs(new - old)[turn].argmax())
    size, value = n * step.weights[c], new[turn, c]
    # A value that barely changes is already on screen, and a huge one would need too many digits.
    if size < 0.01 or abs(value - old[turn, c]) < 0.002 or not 1e-3 < abs(value) < 1e3:
        return None
    rest = [
        f"Σ r x = {size * value:.6g} {along}. What is its new mean there?",
        f"there are {n:,} points. What is its new weight π?",
        f"Σ r (x − μ)² = {size * value:.6g} {along}. What is its new variance there?",
    ]
    prompt = f"Component {c + 1} has Σ r = {size:.6g}, and {rest[turn]}"
    return Ask(prompt.replace("= -", "= −"), Amount(value))
