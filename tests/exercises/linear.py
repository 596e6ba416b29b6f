"""Reading the questions on lines, margins and kernels from their printed words."""

import re

import numpy as np

from tests.exercises.seeds import setup_of


def numbers(text):
    """Every number in the text that is no part of a name, such as x1."""
    found = re.findall(r"(?<![\w.])−?\d+(?:\.\d+)?", text)
    return [float(each.replace("−", "-")) for each in found]


def after(sign, text):
    return numbers(text.split(sign, 1)[1])[0]


def line_in(text, names=("x1", "x2")):
    """The weights and the bias of the equation that the text begins with."""
    weights = dict.fromkeys([*names, ""], 0.0)
    equation = re.match(r"(?:[−+\d .x]|(?<=\d)\.(?=\d))+", text.split(". ")[0])[0]
    for term in equation.strip(" .").replace("− ", "+ −").split("+ "):
        name = "".join(re.findall(r"x\d", term))
        weights[name] = (numbers(term) or [-1 if "−" in term else 1])[0]
    return np.array(list(weights.values()))


def answers(part):
    answer = part.ask.answer
    return [amount.value for amount in getattr(answer, "parts", [answer])]


def is_right(part, *values):
    """Whether these, worked from the printed numbers, earn the mark."""
    return part.ask.answer.mark([f"{value:.6f}" for value in values]).status == "right"


def features(question):
    return question.table[["x1", "x2"]].to_numpy(float)


def is_met(challenge, **changes):
    assert set(changes) <= set(challenge.free)
    return challenge.measure(setup_of(challenge.link, **changes)).met
