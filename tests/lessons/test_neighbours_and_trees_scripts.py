"""The scripts of the neighbours, entropy, tree and cross-validation pages print their frames' numbers."""

import re

import numpy as np
import pandas as pd
import pytest

import algorithms
from algorithms.base import Classifier
from chalkstep.data.own import OwnTable
from chalkstep.lessons.cross_validation.curve import Varied
from chalkstep.lessons.judging.entrants import Entrant, contenders
from chalkstep.lessons.kit.script import written
from chalkstep.sharing import Moment, open_link
from chalkstep.takeaway.checking import checked
from chalkstep.takeaway.script import write_script
from tests.lessons.frames import number, text_of

pytestmark = pytest.mark.filterwarnings("ignore::algorithms.ConvergenceWarning")


@pytest.fixture
def both(capsys):
    """What a link's script prints, and its frames."""

    def run_both(link, own=None):
        moment = open_link(link)
        moment = Moment(moment.lesson, moment.texts, own)
        source = write_script(moment)
        assert b"chalkstep." not in source
        exec(source, {})
        run = checked(moment).run()
        return capsys.readouterr().out, [run.frame(step) for step in run.steps]

    return run_both


def found(pattern, text):
    return [number(one) for one in re.findall(pattern, text)]


def captions(frames):
    return "\n".join(frame.caption for frame in frames)


def errors(text):
    """Counts of wrong rows, or mean squared errors, in a script's output or in captions."""
    return found(r"(\d+) of \d+(?:$|\n| t[re])", text) or [
        number(a or b) for a, b in re.findall(r"error: (\S+)|(\S+) on the t", text)
    ]


@pytest.mark.parametrize(
    "link",
    [
        "knn?data=penguins&scale=standard&metric=manhattan&weights=distance",
        "knn?data=wave&n=40",
        "decision-tree?timeline=depth&data=penguins&method=c45",
        "decision-tree?timeline=depth&data=wave&n=40",
        "decision-tree?timeline=build&data=weather&method=cart&splits=1,1,0;3,3,2",
        "decision-tree?timeline=build&data=penguins&method=c45&splits=1,5,0;2,1,7",
    ],
)
def test_errors_at_every_step(both, link):
    printed, frames = both(link)
    expected = errors(captions(frames[-1:] if "build" in link else frames))
    assert expected and errors(printed) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "query",
    [
        "point&data=penguins&use=all&scale=minmax&metric=minkowski",
        "point&data=diabetes&scale=standard&weights=distance",
        "categories",
        "categories&data=penguins&q2=missing",
    ],
)
def test_one_query(both, query):
    printed, frames = both(f"knn?timeline={query}")
    distances, _, prediction = printed.splitlines()
    reach = found(r"[\d.]+", distances)[-1]
    assert f"distance of {reach:g}." in frames[2].caption
    assert prediction.split()[1] in frames[3].caption


@pytest.mark.parametrize("query", ["c=3", "timeline=split", "timeline=split&measure=gini"])
def test_impurities(both, query):
    printed, frames = both(f"entropy?{query}")
    shown = found(r"\d\.\d+", " ".join(map(text_of, frames)))
    values = found(r"\d\.\d+", printed)
    assert len(values) > 4 and set(values) <= set(shown)


def test_thresholds(both):
    printed, frames = both("entropy?timeline=threshold&data=iris&measure=gini")
    for script, caption in [(r"<= (\S+)", r"≤ (\S+)"), (r"gains (\S+)", r"gain of (\S+)\. ")]:
        assert found(script, printed) == pytest.approx(found(caption, captions(frames)), abs=6e-4)


@pytest.mark.parametrize(
    "query",
    ["data=penguins&method=c45", "data=play-tennis&method=ratio&ids=on&test=0.2", "data=diabetes"],
)
def test_growth(both, query):
    printed, frames = both(f"decision-tree?{query}")
    gains = found(r"for a gain of ([\d.]+)\. ", captions(frames))
    assert gains and found(r"gain (\S+)", printed) == pytest.approx(gains, abs=6e-4)
    assert errors(printed) == pytest.approx(errors(frames[-1].caption), abs=1e-3)


@pytest.mark.parametrize("query", ["data=weather&method=c45&row=?,70,90,TRUE", "data=wave"])
def test_a_trace(both, query):
    printed, frames = both(f"decision-tree?timeline=trace&{query}")
    *nodes, prediction = printed.splitlines()
    assert len(nodes) == len(frames) - 1
    assert all(word in text_of(frames[-1]) for word in prediction.replace("-", "−").split()[1:])


def test_pruning_and_resampling(both):
    printed, frames = both("decision-tree?timeline=prune&data=penguins")
    assert errors(printed) == errors(captions(frames[1:]))
    assert found(r"alpha (\S+):", printed) == pytest.approx(
        found(r"only (\S+)", captions(frames)), abs=6e-5
    )
    printed, frames = both("decision-tree?timeline=prune&method=c45")
    assert found(r"Subtree (\S+),", printed) == found(r"expect (\S+)", captions(frames))
    assert errors(printed) == errors(frames[-1].caption)
    printed, frames = both("decision-tree?timeline=resample&data=penguins")
    shares = [f"={wrong:.0f}103=" for wrong in found(r"test: (\d+)", printed)]
    assert all(share in text_of(frame) for share, frame in zip(shares, frames[1:], strict=True))


@pytest.mark.parametrize(
    "query", ["data=penguins&use=all", "data=wine&scaling=minmax&scheme=plain&deal=3",
              "data=play-tennis&model=id3&scheme=loo", "data=play-tennis"]
)  # fmt: skip
def test_folds(both, query):
    printed, frames = both(f"cross-validation?{query}")
    assert printed.splitlines()[-1].split(": ")[1] in frames[-1].caption


def check_curve(printed, frames):
    expected = found(r"and (\S+) ±", captions(frames))
    assert found(r": (\S+) ±", printed) == pytest.approx(expected, abs=1.1e-3)
    assert f"scores {printed.split()[-1]} on" in frames[-1].caption


@pytest.mark.parametrize("contender", contenders(Classifier).values(), ids=lambda one: one.key)
def test_every_model_passes_its_tuned_setting_on_unchanged(contender):
    entrant = Entrant(contender, {setting.name: setting.default for setting in contender.settings})
    value = entrant.values[contender.settings[0].name]
    model = eval(written(entrant.with_first(Varied()).model), {**vars(algorithms), "value": value})
    assert written(model) == written(entrant.model)


@pytest.mark.parametrize("model", ["knn", "c45"])
def test_a_curve(both, model):
    check_curve(
        *both(
            f"cross-validation?timeline=curve&data=weather&use=all&test=0.3&folds=2&model={model}"
        )
    )


def test_a_sample_of_a_large_table(both):
    X = np.random.default_rng(0).normal(size=(2300, 2)).round(2)
    table = pd.DataFrame({"a": X[:, 0], "y": np.where(X.sum(axis=1) > 0, "p", "q")})
    check_curve(*both("cross-validation?timeline=curve&data=own&folds=2", OwnTable("Large", table)))


def test_the_leak(both):
    printed, frames = both("cross-validation?timeline=leak&draw=3&keep=7")
    assert found(r"0\.\d+", printed) == found(r"reports (\S+)", frames[-2].caption)
