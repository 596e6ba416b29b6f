"""The exercises on the kernel trick, worked again from what each question prints."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.svm import SVC

from chalkstep.exercises.topics.kernel_trick import CHALLENGE, TOPIC
from chalkstep.lessons.svm.model import GAMMAS, PENALTIES
from tests.exercises.linear import after, answers, features, is_met, is_right, numbers
from tests.exercises.reading import claim_frame, claim_link
from tests.exercises.seeds import frame_at, questions, setup_of
from tests.lessons.frames import formulas_of, number, tables_of


def test_the_lift():
    for question in questions(TOPIC.path, "lift"):
        X, (heights, plane, score) = features(question), question.parts
        lifted = np.column_stack([X, np.sum(X**2, axis=1)])
        model = SVC(kernel="linear", C=1e4, tol=1e-8).fit(lifted, question.table["y"].to_numpy())
        assert answers(heights) == lifted[:4, 2].tolist()
        assert [0, 0, *answers(plane)] == pytest.approx(
            [*model.coef_[0], *model.intercept_], abs=1e-4
        )
        row = lifted[int(numbers(score.ask.prompt)[0]) - 1]
        assert answers(score) == pytest.approx(row @ model.coef_[0] + model.intercept_, abs=1e-3)


def test_both_ways():
    for question in questions(TOPIC.path, "both-ways"):
        (x, z), (image, square, cube) = features(question), question.parts
        assert answers(image) == pytest.approx([2**0.5 * x[0], 2**0.5 * x[0] * x[1], x[1] ** 2])
        assert answers(square) + answers(cube) == [(x @ z + 1) ** 2, (x @ z + 1) ** 3]


def test_the_rbf_kernel():
    for question in questions(TOPIC.path, "rbf"):
        x, z = features(question)
        for part in question.parts:
            gamma = after("γ =", part.ask.prompt)
            assert answers(part) == pytest.approx([np.exp(-gamma * (x - z) @ (x - z))])


def test_the_bumps():
    for question in questions(TOPIC.path, "bumps"):
        X, y, (one, score, side) = (
            features(question),
            question.table["y"].to_numpy(),
            question.parts,
        )
        b, gamma, *query = numbers(question.given[0])
        K = np.exp(-gamma * np.sum((X - query) ** 2, axis=1))
        assert answers(one) == pytest.approx([K[int(numbers(one.ask.prompt)[0]) - 1]])
        f = SVC(C=3, gamma=gamma, tol=1e-8).fit(X, y).decision_function([query])
        assert answers(score) == pytest.approx(f, abs=1e-4)
        assert is_right(score, question.table["α"].to_numpy() * y @ K.round(3) + b)
        assert numbers(side.ask.answer.text) == np.sign(f).tolist()


def test_no_plane_parts_the_rings_under_the_product():
    link = claim_link(TOPIC.path, "any-third-feature")
    data = setup_of(link).data
    lifted = np.column_stack([data.X, np.prod(data.X**2, axis=1), np.ones(len(data.X))])
    sides = (1 - 2 * data.y)[:, None] * lifted
    assert not linprog(np.zeros(4), sides, -np.ones(len(sides)), bounds=(None, None)).success
    assert "No plane separates" in frame_at(link).caption
    assert "circular boundary, with 0 of" in claim_frame(TOPIC.path, "flat-cut").caption


def test_the_long_way_and_the_short_way():
    def both(key):
        frame = claim_frame(TOPIC.path, key)
        return number(tables_of(frame)[0][-1]["Product"]), number(formulas_of(frame)[-1][1:])

    assert both("same-number") == (25, 25)
    cut_off, kernel = both("finite-map")
    assert cut_off < kernel == 0.7788


def test_few_settings_make_few_bumps():
    met = [
        (g, C) for g, C in product(GAMMAS[1::2], PENALTIES[::2]) if is_met(CHALLENGE, gamma=g, C=C)
    ]
    assert (0.2, 100) in met and len(met) < 8
