"""The exercises on support vector machines, worked again from what each question prints."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.svm import SVC

from chalkstep.exercises.topics.svm import CHALLENGE, TOPIC
from tests.exercises.linear import after, answers, features, is_met, line_in, numbers
from tests.exercises.reading import claim_frame, claim_frames, claim_link
from tests.exercises.seeds import frame_at, questions, setup_of
from tests.lessons.frames import number, tables_of, text_of


def rows_of(question):
    return features(question), question.table["y"].to_numpy()


def reference(X, y, C=1e4):
    model = SVC(kernel="linear", C=C, tol=1e-8).fit(X, y)
    return model, np.append(model.coef_, model.intercept_)


def test_the_margin_of_a_line():
    for question in questions("svm", "line"):
        (X, y), weights = rows_of(question), line_in(question.given[0].split("f(x) = ")[1])
        distances = y * (X @ weights[:2] + weights[2]) / np.hypot(*weights[:2])
        nearest, distance = question.parts
        assert distances.min() > 0 and answers(distance) == pytest.approx([distances.min()])
        assert nearest.ask.answer.right == list(np.flatnonzero(distances == distances.min()) + 1)


def test_the_widest_margin():
    for question in questions("svm", "widest"):
        (model, weights), (vectors, line, width) = reference(*rows_of(question)), question.parts
        assert vectors.ask.answer.right == [[f"row {i + 1}" for i in sorted(model.support_)]]
        assert answers(line) == pytest.approx(weights, abs=1e-4)
        assert answers(width) == pytest.approx([1 / np.hypot(*weights[:2])], abs=1e-4)


def test_slack_and_its_cost():
    for question in questions("svm", "slack"):
        (X, y), C, (two, cost) = rows_of(question), after("C =", question.given[0]), question.parts
        *w, b = line_in(question.given[0].split("f(x) = ")[1])
        assert [*w, b] == pytest.approx(reference(X, y, C)[1], abs=1e-4)
        slack = np.maximum(0, 1 - y * (X @ w + b))
        assert answers(two) == pytest.approx(
            [slack[int(row) - 1] for row in numbers(two.ask.prompt)]
        )
        assert answers(cost) == pytest.approx([np.dot(w, w) / 2 + C * slack.sum()])


def test_smo_to_the_end():
    for question in questions("svm", "smo"):
        (X, y), C, alphas = rows_of(question), after("C =", question.given[0]), np.zeros(4)
        *pairs, last = question.parts
        for part in pairs:
            *so_far, _, first, second = numbers(part.ask.prompt)
            assert (so_far or [0] * 4) == pytest.approx(alphas)
            i, j = int(first) - 1, int(second) - 1
            errors = y - X @ (alphas * y @ X)
            room = [
                C - alphas[i] if y[i] > 0 else alphas[i],
                alphas[j] if y[j] > 0 else C - alphas[j],
            ]
            t = min((errors[i] - errors[j]) / np.sum((X[i] - X[j]) ** 2), *room)
            alphas[[i, j]] += t * y[[i, j]] * [1, -1]
            assert answers(part) == pytest.approx([t, alphas[i], alphas[j]])
        assert answers(last) == pytest.approx(reference(X, y, C)[1], abs=1e-4)


def test_no_two_rows_hold_the_margin():
    link = claim_link(TOPIC.path, "two-vectors")
    data, rows = setup_of(link).data, tables_of(frame_at(link))[0]
    assert sum(row["Margin"] == "on it" for row in rows) == 4
    assert sum(number(row["α"]) > 0 for row in rows) > 2
    best = reference(data.X, data.y)[1]
    for pair in map(list, combinations(range(7), 2)):
        if len(set(data.y[pair])) == 2:
            assert reference(data.X[pair], data.y[pair])[1] != pytest.approx(best, abs=0.1)


def test_a_larger_c_has_fewer_violations():
    frames = claim_frames(TOPIC.path, "larger-c")
    violations = [numbers(frame.caption)[1] for frame in frames]
    assert np.all(np.diff(violations) <= 0) and violations[-1] < violations[2] / 2


def test_most_rows_with_slack_are_right():
    short, *_, wrong = numbers(claim_frame(TOPIC.path, "slack-is-error").caption)
    assert short > 2 * wrong > 0


def test_the_true_claims():
    assert "changed nothing" in claim_frame(TOPIC.path, "idle-rows").caption
    assert "No line separates" in claim_frame(TOPIC.path, "no-hard-margin").caption
    frames = claim_frames(TOPIC.path, "dual-rises")
    gaps = [numbers(text_of(frame).split("Duality gap:")[1])[:2] for frame in frames]
    primal, dual = np.diff(gaps, axis=0).T
    assert dual.min() >= 0 and primal.min() < 0 < primal.max()


def test_the_widest_line_can_be_drawn_but_is_seldom_hit():
    data = setup_of(CHALLENGE.link).data
    w1, w2, b = reference(data.X, data.y)[1]
    ends = ";".join(f"{x},{-(w1 * x + b) / w2:.2f}" for x in (-1, 1))
    assert is_met(CHALLENGE, line=ends)
    tries = np.random.default_rng(0).uniform(-2, 2, (20, 4)).round(1)
    assert not any(is_met(CHALLENGE, line="{},{};{},{}".format(*line)) for line in tries)
    assert not is_met(CHALLENGE, line="1,1;1,1") and not is_met(CHALLENGE, line="")
