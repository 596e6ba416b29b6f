"""Formulas: lessons write LaTeX, and browsers draw MathML."""

import html
import re
from functools import lru_cache

from latex2mathml.converter import convert

_NAME = re.compile(r"NAME([0-9a-f]*)END")
_NUMBER = re.compile(r"(?<![\w^.])(?<!\de[+−])(?:−[\d.]*\d|\d+\.\d+)")
_STAND_IN = "7654321.1234567"


def name(text: str) -> str:
    """A user's text, safe to put in a formula: it travels as hex digits, which LaTeX leaves alone."""
    return rf"\text{{NAME{text.encode().hex()}END}}"


def term(number: str) -> str:
    """A written number, in brackets if it is negative, to follow an operator."""
    return f"({number})" if number.startswith("−") else number


def mathml(latex: str) -> str:
    # Frames repeat a formula with other numbers, so its outline is converted only once.
    numbers = iter(_NUMBER.findall(latex))
    markup = re.sub(_STAND_IN, lambda _: next(numbers), _outline(_NUMBER.sub(_STAND_IN, latex)))
    return _NAME.sub(lambda found: html.escape(bytes.fromhex(found[1]).decode()), markup)


@lru_cache(maxsize=2000)
def _outline(latex: str) -> str:
    latex = re.sub(r"([\d.]+e[+−]\d+)\^", r"(\1)^", latex)  # Or two powers would meet.
    latex = re.sub(r"(?<=\d)e([+−])0*(\d+)", r"\\times 10^{\1\2}", latex).replace("^{+", "^{")
    markup = convert(latex.replace("−", "-"), display="block")
    # Left alone, browsers space a bar as an operator and stretch it to the tallest thing near it.
    return re.sub("<mo(?=>&#x0(007C|2016);)", '<mo stretchy="false" lspace="0" rspace="0"', markup)
