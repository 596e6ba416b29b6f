import re
from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from chalkstep.exercises.topics.gmm import TOPIC
from tests.exercises.clustering import claimed, figures_in, points, values
from tests.exercises.seeds import frame_at, questions, setup_of
from tests.lessons.clustering import names_shown, numbers
from tests.lessons.frames import number, tables_of


def assert_marked_right(question, expected):
    for part, results in zip(question.parts, expected, strict=False):
        assert (
            part.ask.answer.mark([f"{value:.4f}" for value in np.ravel(results)]).status == "right"
        )


def test_an_e_step_is_scipys_from_the_table_given():
    for question in questions("gmm", "e-step"):
        weights, means, variances = np.array(
            [row.cells[1:] for row in question.given[1].rows], float
        ).T
        x = points(question)[int(figures_in(question.parts[0].ask.prompt)[0]) - 1]
        N = norm.pdf(x, means, np.sqrt(variances))
        assert_marked_right(question, [N, weights @ N, weights[0] * N[0] / (weights @ N)])


def test_an_m_step_is_weighted_by_the_responsibilities_given():
    for question in questions("gmm", "m-step"):
        x, r = (
            points(question)[:, 0],
            [number(cell) for cell in question.given[1].rows[0].cells[1:]],
        )
        assert_marked_right(
            question, [np.mean(r), np.average(x, weights=r), np.cov(x, aweights=r, ddof=0)]
        )


def test_bic_is_scikit_learns():
    for question in questions("gmm", "bic"):
        X, (free, bic, choice) = points(question), question.parts
        kind = re.search(r"with (\w+) covariance", question.given[0])[1].replace("diagonal", "diag")
        two = GaussianMixture(2, covariance_type=kind)
        two.means_, n, mean = np.zeros((2, 2)), *figures_in(question.given[0])[:2]
        two.score = lambda _, mean=mean: mean
        assert n == len(X) and values(free) == [two._n_parameters()]
        assert bic.ask.answer.mark([f"{two.bic(X):.2f}"]).status == "right"
        one = GaussianMixture(1, covariance_type=kind, init_params="random").fit(X).bic(X)
        assert_allclose(figures_in(choice.ask.prompt), one, atol=0.051)
        assert choice.ask.answer.text.startswith("one" if one < two.bic(X) else "two")


def test_the_density_passes_one():
    assert number(tables_of(claimed(TOPIC, "density")[1])[0][-1]["π N(x)"]) > 1


def test_a_collapse_raises_the_likelihood():
    link, frame = claimed(TOPIC, "higher-is-better")
    assert numbers(tables_of(frame)[1][3]["Variance σ²"]) == [1e-6, 1e-6]
    held = frame_at(f"{link}&floor=0.0001")
    assert (
        figures_in(frame.caption.split("is ")[1])[0] > figures_in(held.caption.split("is ")[1])[0]
    )


def test_an_outlier_goes_wholly_to_a_component():
    shares = tables_of(claimed(TOPIC, "ignores-outliers")[1])[0]
    assert shares[2]["r"] == "1.000" and number(shares[2]["Density N(x)"]) < 1e-5


def test_the_curve_only_climbs():
    curve = claimed(TOPIC, "never-falls")[1].view.panels[1].panels[3].traces[0]["y"]
    assert len(curve) > 10 and np.diff(curve).min() >= 0


def test_shrunken_circles_agree_with_kmeans():
    _, frame = claimed(TOPIC, "kmeans-limit")
    hard = names_shown(replace(frame, view=frame.view.panels[1]))
    assert (
        adjusted_rand_score(hard, names_shown(frame)) == 1 and "100.0% of points" in frame.caption
    )


def test_diagonal_components_have_no_covariance():
    _, frame = claimed(TOPIC, "no-tilt")
    assert frame.label == "Diagonal" and {row["Covariance"] for row in tables_of(frame)[1]} == {"0"}


def test_only_the_true_model_has_a_low_enough_bic():
    [challenge] = TOPIC.challenges
    met = [
        (k, kind)
        for k in (2, 3, 4)
        for kind in ("full", "tied", "diag")
        if challenge.measure(setup_of(challenge.link, k=k, covariance=kind, start=3)).met
    ]
    assert met == [(3, "tied")]
