"""The quiz on the neighbours, entropy, tree and cross-validation pages, answered from the screen."""

import re
from itertools import pairwise

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from chalkstep.lessons.decision_tree.quiz import OUTCOMES, SEARCH
from chalkstep.lessons.kit.asking import Amount
from tests.exercises.seeds import setup_of
from tests.lessons.frames import number, panels_in, tables_of, text_of

FIGURE = r"−?\d+(?:\.\d+)?(?:e[−+]\d+)?"


def asked(link, start=""):
    """Each question that starts so, as the frame on screen, the question, and the frame that follows."""
    run = setup_of(link).run()
    pairs = pairwise(run.frame(step) for step in run.steps)
    found = [(a, b.ask, b) for a, b in pairs if b.ask and b.ask.prompt.startswith(start)]
    assert found
    for _, ask, _ in found:
        assert len(ask.prompt) <= 170
        assert {ask.answer.mark(right).status for right in ask.answer.rights} == {"right"}
    return found


def figures(text):
    return [number(one) for one in re.findall(FIGURE, text)]


def accepts(ask, value):
    return ask.answer.mark([f"{value:.4g}"]).status == "right"


@pytest.mark.parametrize(
    "link",
    ["knn?n=60", "knn?timeline=point", "knn?timeline=categories", "entropy", "entropy?timeline=split",
     "decision-tree", "decision-tree?data=play-tennis", "decision-tree?timeline=trace",
     "decision-tree?timeline=prune", "cross-validation", "cross-validation?timeline=leak"],
)  # fmt: skip
def test_most_steps_ask_and_then_show_the_answer(link):
    found = asked(link)
    assert 2 * len(found) > len(setup_of(link).run().steps) - 1
    for _, ask, after in found:
        if isinstance(ask.answer, Amount):
            assert np.isclose(figures(text_of(after)), ask.answer.value, 0, 6e-4).any(), ask.prompt


def votes(frame):
    title = frame.view.panels[0].title
    return {name: number(n) for name, n in re.findall(rf"(\w+): ({FIGURE})", title)}


def test_the_ringed_rows_votes_are_scikit_learns_and_lead_to_the_next():
    link = "knn?data=wine&scale=standard"
    data = setup_of(link).data
    for before, ask, after in asked(link)[:15]:
        joins, k = re.search(r"cultivar (\d)\. .* k = (\d+)", ask.prompt).groups()
        tally = votes(before)
        tally[joins] += 1
        leaders = [name for name in tally if tally[name] == max(tally.values())]
        assert ask.answer.right == [
            "It is a tie" if leaders[1:] else f"Class cultivar {leaders[0]}"
        ]
        row = data.Z[data.rows == figures(after.view.panels[0].title)[0]]
        model = KNeighborsClassifier(int(k)).fit(data.Z[data.train], data.y[data.train])
        counts = list(votes(after).values())
        assert votes(after) == tally and counts == pytest.approx(
            int(k) * model.predict_proba(row)[0]
        )


def test_weighted_votes_and_means_are_reached_from_rounded_numbers():
    for before, ask, _ in asked("knn?n=60&weights=distance"):
        joins, distance = re.search(r"class (\w), (\S+) away", ask.prompt).groups()
        assert accepts(ask, round(votes(before)[joins] + 1 / float(distance), 3))
    for before, ask, _ in asked("knn?data=wave&n=60"):
        mean, (value, k) = figures(before.view.panels[0].title)[-1], figures(ask.prompt)
        assert accepts(ask, (mean * (k - 1) + value) / k) and not accepts(
            ask, ask.answer.value + 0.02
        )
    for before, ask, _ in asked("knn?data=hills&n=60&weights=distance"):
        mean, (value, weight, total, _) = (
            figures(before.view.panels[0].title)[-1],
            figures(ask.prompt),
        )
        assert accepts(ask, (mean * total + value * weight) / (total + weight))


def test_every_tied_row_and_class_is_right():
    before, nearest, _ = asked("knn?timeline=categories&q1=Rain&q2=Hot&q3=High&q4=Weak")[0]
    distances = {int(row["Row"]): float(row["Distance"]) for row in tables_of(before)[0]}
    assert nearest.answer.right == [row for row, d in distances.items() if d == 0.25] == [1, 3, 4]
    link = "knn?timeline=point&data=blobs&n=30&noise=0.1&test=0&query=0.1,-0.3"
    assert len(asked(f"{link}&k=2", "Which class")[0][1].answer.right) == 2
    assert len(asked(f"{link}&k=3")) == 1  # With all three tied, no answer would be wrong.


def test_a_splits_sums_are_reached_from_rounded_numbers():
    for branches in ["2,3;4,0;3,2", "6,2;3,3", "1,0;9,10", "30,31;33,29"]:
        frames = asked(f"entropy?timeline=split&branches={branches}")
        parent, *rows = tables_of(frames[-1][2])[0]
        weighted, gain, spread, ratio = (ask for _, ask, _ in frames[-4:])
        after = sum(float(row["Share"]) * float(row["Entropy"]) for row in rows)
        fall = float(parent["Entropy"]) - round(weighted.answer.value, 3)
        assert accepts(weighted, after) and accepts(gain, fall)
        assert accepts(ratio, fall / round(spread.answer.value, 3))


TREES = ["data=play-tennis", "data=penguins&method=c45&show=table", "data=wave&min_leaf=20",
         "data=weather&method=ratio", "data=iris&depth=6&min_split=9&weights=balanced"]  # fmt: skip


@pytest.mark.parametrize("query", TREES)
def test_the_split_chosen_and_the_reason_to_stop(query):
    for before, ask, after in asked(f"decision-tree?{query}", "Which test"):
        assert f"and {ask.answer.right[0]} has the highest" in after.caption
        assert "Candidates" not in text_of(before) and len(ask.answer.options) > len(
            ask.answer.right
        )
    for _, ask, after in asked(f"decision-tree?{query}", "Next is"):
        stops = [row["Stop if"] for row in tables_of(after)[-1] if row["Stop?"] == "yes"]
        assert ask.answer.right == (stops or [SEARCH])


def test_tied_splits_are_both_right():
    _, ask, _ = asked("decision-tree?data=loan-default&method=cart", "Which test")[0]
    assert [text.split()[0] for text in ask.answer.right] == ["MaritalStatus", "AnnualIncome"]


def test_a_rows_branch_and_the_leaves_to_come():
    for _, ask, after in asked("decision-tree?timeline=trace&data=penguins", "The row's"):
        assert after.caption.endswith(f"takes the branch {ask.answer.text}.")
    for before, ask, _ in asked("decision-tree?timeline=depth&data=penguins"):
        [diagram] = [panel for panel in panels_in(before.view) if hasattr(panel, "parts")]
        stopped = sum("depth limit" in part["svg"] for part in diagram.parts)
        assert ask.answer.value == (len(diagram.parts) + 1) // 2 + stopped


def test_pruning_does_not_show_the_next_link_beforehand():
    for before, ask, after in asked("decision-tree?timeline=prune&noise=0.5&n=600", "Which of"):
        node, leaves = re.fullmatch(r"(.*): \[.*\] in (\d+) leaves", ask.answer.text).groups()
        assert f"weakest link is {node}: its {leaves} leaves" in after.caption
        assert "α" not in text_of(before)
        assert before.label == after.label
    for _, ask, after in asked("decision-tree?timeline=prune&method=c45&noise=0.4", "Expected"):
        assert (ask.answer.text == OUTCOMES["keep"]) == ("subtree is better" in after.caption)


def test_the_wrong_rows_are_the_held_out_ones_that_get_ringed():
    for _, ask, after in asked("cross-validation", "Find"):
        right, rows = figures(after.caption)[1:3]
        held = next(row.links for row in after.view.panels[1].panels[-1].rows if row.mark)
        assert len(ask.answer.right) == rows - right and set(ask.answer.right) <= set(held)


@pytest.mark.parametrize("query", ["data=penguins&use=all", "data=play-tennis&scheme=loo"])
def test_no_score_is_asked_that_the_picture_cannot_tell(query):
    assert not any(
        after.move.startswith("Score") for _, _, after in asked(f"cross-validation?{query}")
    )
