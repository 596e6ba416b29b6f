"""The quiz and the scripts of the ensemble and compare pages, against what their frames show."""

import re
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from chalkstep.lessons.kit.asking import Amount
from chalkstep.sharing import open_link
from chalkstep.takeaway.script import write_script
from tests.exercises.ensembles import after
from tests.exercises.seeds import setup_of
from tests.lessons.ensembles import column, numbers_in
from tests.lessons.frames import tables_of, text_of

PENGUINS = "data=penguins&use=all"
STEPPED = [
    "random-forest?trees=40",
    "random-forest?data=wave&trees=9",
    f"random-forest?{PENGUINS}&trees=6&depth=2",
    "gradient-boosting?rounds=40",
    f"gradient-boosting?{PENGUINS}&rounds=6&class=Gentoo",
    "gradient-boosting?data=moons&rounds=6&leaves=mean",
    "gradient-boosting?data=moons&rounds=2",
    "gradient-boosting?timeline=tree&data=moons&tree=2",
    "xgboost?rounds=8",
    "xgboost?data=wave&rounds=6&alpha=2&lambda=5",
    "xgboost?timeline=tree&data=xor&noise=0.3&gamma=10",
    "xgboost?timeline=missing",
    "random-forest?timeline=importance&trees=5",
    "compare?timeline=classifiers&n=100",
    "compare?timeline=clusterers&n=100",
    "compare?timeline=trees",
    "compare?timeline=seeds",
    "compare?timeline=boosting&rounds=8",
]
OTHERS = [
    "random-forest?timeline=votes&data=wave&trees=6",
    "random-forest?timeline=tree&depth=3",
    "random-forest?timeline=votes&noise=0.3&query=0.6,-0.2&trees=9",
    f"random-forest?timeline=variety&{PENGUINS}&trees=5&depth=2",
    "gradient-boosting?timeline=rate&rounds=3",
    *(f"xgboost?timeline={key}&rounds=2" for key in ("lambda", "alpha", "gamma")),
]


@cache
def frames(link):
    run = setup_of(link).run()
    return [run.frame(step) for step in run.steps]


def asks(link):
    return [frame.ask for frame in frames(link)[1:] if frame.ask]


def printed(link, capsys):
    exec(write_script(open_link(link)), {})
    return capsys.readouterr().out.replace("-", "−")


@pytest.mark.parametrize("link", STEPPED + OTHERS)
def test_each_number_asked_for_is_on_the_next_frame(link):
    assert len(asks(link)) > (len(frames(link)) - 1) / 2 * (link in STEPPED)
    for frame in frames(link)[1:]:
        if frame.ask:
            answer = frame.ask.answer
            assert len(frame.ask.prompt) <= 160
            assert all(answer.mark(slip).says == says for says, slip in answer.slipped)
            if isinstance(answer, Amount):
                shown = numbers_in(text_of(frame))
                assert np.isclose(shown, answer.value, rtol=0, atol=6e-4).any(), frame.ask.prompt


BY_HAND = {
    "new F": lambda _, F, __, leaf, rate: F + rate * leaf,
    "its residual": lambda _, __, y, guess: y - guess,
    "its gradient": lambda _, __, y, guess: guess - y,
    "K = 3": lambda *n: 2 / 3 * n[3] / n[5],
    "Σp": lambda *n: n[3] / n[5],
    "Σr": lambda _, __, rows, total: total / rows,
    "its weight": lambda _, __, G, H, L2, L1=0: -np.sign(G) * max(abs(G) - L1, 0) / (H + L2),
    "is added": lambda _, leaf, rate: rate * leaf,
    "split gain": lambda _, whole, a, m, b, n: whole - (m * a + n * b) / (m + n),
    "mean now": lambda _, n, mean, __, own: (n * mean + own) / (n + 1),
    "misses a given": lambda _, size, n, *__: (1 - 1 / n) ** size,
    "its gain": lambda *n: (
        n[-5] ** 2 / (n[-4] + n[-1])
        + n[-3] ** 2 / (n[-2] + n[-1])
        - (n[-5] + n[-3]) ** 2 / (n[-4] + n[-2] + n[-1])
    ),
}


def test_the_numbers_in_a_prompt_lead_to_its_answer():
    used = set()
    for ask in (ask for link in STEPPED[:12] for ask in asks(link)):
        if words := next((words for words in BY_HAND if words in ask.prompt), None):
            value = BY_HAND[words](*numbers_in(ask.prompt))
            assert ask.answer.mark([f"{value:.4f}"]).status == "right", ask.prompt
            used.add(words)
    assert used == set(BY_HAND)


def test_a_followed_rows_mean_is_that_of_the_trees_that_missed_it():
    link = "random-forest?data=wave&trees=9"
    names = {}
    exec(write_script(open_link(link)), names)
    plants, data = list(names["model"].steps(names["X"], names["y"])), setup_of(link).data
    for ask in [ask for ask in asks(link) if "mean now" in ask.prompt]:
        row, earlier, _, number, own = numbers_in(ask.prompt)
        i = data.rows[data.train].tolist().index(row)
        said = [p.tree.predict(names["X"])[i] for p in plants[: int(number)] if not p.counts[i]]
        assert (len(said), said[-1]) == (earlier + 1, approx(own, abs=6e-4))
        assert ask.answer.value == approx(np.mean(said))


def test_pruning_is_asked_before_its_verdict_is_in_the_table():
    link = "xgboost?timeline=tree&gamma=10"
    pruning = [frame for frame in frames(link) if frame.label == "pruning"]
    for before, frame in pairwise(pruning):
        named = re.findall(r"Node (\d+) gains", frame.caption)
        assert frame.ask.answer.right[0] == (f"node {named[0]}" if named else "none")
        assert all(row[""] == "" for row in tables_of(before)[0] if row["Node"] in named)
    assert len(pruning) > 2


def test_the_gamma_sweep_asks_for_the_splits_that_its_table_cuts():
    for frame in [frame for frame in frames(OTHERS[-1]) if frame.ask]:
        cut = [f"node {row['Node']}" for row in tables_of(frame)[0] if row[""] == "cut"]
        assert frame.ask.answer.right == [cut]


@pytest.mark.parametrize("view", ["trees", "seeds", "boosting&rounds=8"])
def test_runs_in_lockstep_are_said_to_agree_until_they_part(view):
    run = frames(f"compare?timeline={view}")
    parting = [frame.label for frame in run].index("they part")
    said = [frame.ask.answer.text for frame in run[1 : parting + 1]]
    assert said == ["yes"] * (parting - 1) + ["no"]


def test_the_best_model_of_a_fold_is_the_one_with_the_highest_score():
    run = frames("compare?timeline=classifiers&n=100")
    for frame, name in zip(run, [*(f"Fold {n}" for n in range(1, 6)), "Mean"], strict=True):
        table = tables_of(frame)[-1]
        best = [row["Accuracy of"] for row in table if float(row[name]) == max(column(table, name))]
        assert not frame.ask or frame.ask.answer.right == best


def last(words, text):
    return numbers_in(text.rsplit(words, 1)[1])[0]


@pytest.mark.parametrize("data", ["data=wave", PENGUINS])
@pytest.mark.parametrize(
    ("view", "in_script", "on_page"),
    [
        ("gradient-boosting?rounds=4", "Test loss", "training and"),
        ("gradient-boosting?timeline=rate&rounds=2", "test loss", "training and"),
        ("gradient-boosting?timeline=stretch&rounds=2", "training loss", "training loss is"),
        ("gradient-boosting?timeline=loss&most=50&depth=1", "validation", "in training,"),
        ("xgboost?rounds=4&lambda=5", "Test loss", "training and"),
        ("xgboost?timeline=alpha&rounds=2", "test loss", "training and"),
        ("xgboost?timeline=gamma&rounds=2", "test loss", "training and"),
        ("xgboost?timeline=tree&gamma=2&tree=2", "after pruning:", "ends with"),
        ("xgboost?timeline=missing", "gains", "best cut gains"),
        ("random-forest?trees=5", "Out−of−bag error", "is now"),
        ("random-forest?timeline=variety&trees=3&depth=2", "test error", "each split, and"),
    ],
)
def test_a_script_ends_on_the_last_frames_number(view, in_script, on_page, data, capsys):
    link = f"{view}&{data.replace('wave', 'hills') if 'variety' in view else data}"
    caption = frames(link)[-1].caption
    expected = last(on_page, caption) / (100 if "%" in caption else 1)
    assert last(in_script, printed(link, capsys)) == approx(expected, abs=1.1e-3)


@pytest.mark.parametrize("path", ["random-forest", "gradient-boosting", "xgboost"])
def test_an_opened_trees_script_prints_each_gain(path, capsys):
    link = f"{path}?timeline=tree&{PENGUINS}&tree=2&depth=2"
    shown = [after("gain of", f.caption) for f in frames(link) if "gain of" in f.caption]
    gains = re.findall(r"gain (\S+)", printed(link, capsys))
    assert list(map(float, gains)) == approx(shown, abs=1.1e-3) and shown


@pytest.mark.parametrize(
    ("link", "words", "name"),
    [
        (f"random-forest?timeline=votes&{PENGUINS}&trees=7", "Their mean:", "Share"),
        (f"xgboost?timeline=library&{PENGUINS}&rounds=3", "[[", None),
    ],
)
def test_a_script_prints_the_pages_chances(link, words, name, capsys):
    table = tables_of(frames(link)[-1])[0]
    shown = column(table, name) if name else list(map(float, list(table[0].values())[1:]))
    assert numbers_in(printed(link, capsys).split(words)[1])[:3] == approx(shown, abs=1.1e-3)


def test_the_importance_script(capsys):
    link = "random-forest?timeline=importance&trees=5"
    text, table = printed(link, capsys), tables_of(frames(link)[-1])[0]
    found = [after(f"{row['Feature']}:", text) for row in table]
    assert found == approx(column(table, "Forest's mean"), abs=1.1e-3)


@pytest.mark.parametrize(
    ("view", "in_script", "on_page"),
    [
        ("clusterers", "Rand index", "ab/N="),
        ("mixture", "clusters:", "they put"),
        ("seeds&k=5", "clusters:", "they put"),
        ("seeds&algorithm=gmm&k=5", "clusters:", "they put"),
        ("trees", "has", "and CART with"),
        ("boosting&rounds=3", "boosting,", "training and"),
    ],
)
def test_a_comparisons_script_on_a_real_table(view, in_script, on_page, capsys):
    link = f"compare?timeline={view}&data=penguins"
    run = setup_of(link).run()
    shown = text_of(run.frame(run.steps[-1])).replace("ab/N=", "ab/N= ")
    assert last(in_script, printed(link, capsys)) == approx(last(on_page, shown), abs=1.1e-3)


@pytest.mark.parametrize("data", ["data=iris&use=all", f"{PENGUINS}&m1=cart&m2=knn"])
def test_the_classifiers_script_gives_each_mean(data, capsys):
    link = f"compare?{data}&folds=3"
    means = re.findall(r"mean (\S+)", printed(link, capsys))
    assert list(map(float, means)) == approx(
        column(tables_of(frames(link)[-1])[-1], "Mean"), abs=1.1e-3
    )
