"""Gaussian mixtures against scikit-learn, and what EM promises."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, mixture

from algorithms.gmm import COVARIANCE_TYPES, Expect, GaussianMixture, Maximise, Mixture
from algorithms.stopping import ConvergenceWarning

every_type = pytest.mark.parametrize("kind", COVARIANCE_TYPES)
UNIT = {"full": [np.eye(2)] * 3, "tied": np.eye(2), "diag": np.ones((3, 2)), "spherical": [1] * 3}
WITH_OUTLIER = [[0.0], [1], [2], [3], [4], [30]]


def cloud(seed):
    return datasets.make_blobs(150, cluster_std=[1, 2, 0.6], random_state=seed)[0]


@every_type
@pytest.mark.parametrize("seed", range(4))
def test_same_start_same_run_as_scikit_learn(kind, seed):
    X = cloud(seed)
    start = {
        "covariance_type": kind,
        "weights_init": [0.2, 0.3, 0.5],
        "means_init": X[:3],
        "precisions_init": 0.5 * np.array(UNIT[kind]),
    }
    model, theirs = GaussianMixture(3, **start).fit(X), mixture.GaussianMixture(3, **start).fit(X)
    for name in ["weights_", "means_", "covariances_", "n_iter_", "converged_"]:
        assert_allclose(getattr(model, name), getattr(theirs, name), atol=1e-7, err_msg=name)
    for name in ["score", "score_samples", "bic", "predict_proba", "predict"]:
        assert_allclose(getattr(model, name)(X), getattr(theirs, name)(X), atol=1e-7, err_msg=name)


@every_type
@pytest.mark.parametrize("seed", range(4))
def test_steps_alternate_and_the_likelihood_never_falls(kind, seed):
    X = cloud(seed)
    model = GaussianMixture(4, covariance_type=kind, means_init=X[:4], tol=1e-6)
    start, *steps = model.steps(X)
    assert type(start) is Mixture and start.matrices.shape == (4, 2, 2)
    assert [type(step) for step in steps] == [Expect, Maximise] * model.n_iter_ + [Expect]
    assert np.diff([step.log_likelihood for step in steps]).min() > -1e-12
    r = steps[0].responsibilities
    assert_allclose(steps[1].means, r.T @ X / r.sum(axis=0)[:, None])


def test_bic_finds_the_number_of_components():
    X = datasets.make_blobs(300, centers=[[0, 0], [8, 0], [0, 8]], random_state=0)[0]
    scores = [GaussianMixture(k, random_state=0).fit(X).bic(X) for k in range(1, 6)]
    assert np.argmin(scores) + 1 == 3


def test_the_floor_catches_a_collapse():
    model = GaussianMixture(2, means_init=[[2], [30]])
    *_, refit, last = model.steps(WITH_OUTLIER)
    assert last.stop == "converged" and list(refit.floored) == [False, True]
    assert model.covariances_[1, 0, 0] == pytest.approx(1e-6)
    assert np.exp(model.score_samples([[30]])) > 1


def test_a_collapse_with_no_floor_is_named():
    with pytest.warns(ConvergenceWarning, match="collapsed"):
        model = GaussianMixture(2, means_init=[[2], [30]], reg_covar=0).fit(WITH_OUTLIER)
    assert np.isfinite(model.score(WITH_OUTLIER))


@every_type
def test_far_points_and_far_starts(kind):
    X = cloud(0)
    model = GaussianMixture(3, covariance_type=kind, means_init=[*X[:2], [1e6, 1e6]]).fit(X)
    assert_allclose(model.predict_proba([[1e30, -1e30]]).sum(), 1)
    assert np.isfinite(model.score([[1e30, -1e30]]))
    assert_array_equal(model.labels_, model.predict(X))


def test_iteration_limit_is_reported():
    with pytest.warns(ConvergenceWarning, match="iteration limit"):
        model = GaussianMixture(3, max_iter=1, random_state=0).fit(cloud(0))
    assert (model.n_iter_, model.converged_, model.stop_) == (1, False, "max_iter")


@pytest.mark.parametrize(
    "bad",
    [
        {"covariance_type": "round"},
        {"reg_covar": -1},
        {"means_init": [[0, 0]]},
        {"weights_init": [0.5, 0.6]},
        {"precisions_init": [-np.eye(2)] * 2},
    ],
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must"):
        GaussianMixture(2, **bad).fit(cloud(0))


def test_too_few_distinct_points():
    with pytest.raises(ValueError, match="2 distinct points"):
        GaussianMixture(3).fit([[0, 0]] * 3 + [[4, 4]] * 2)
