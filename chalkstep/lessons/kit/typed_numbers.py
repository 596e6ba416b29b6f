"""A number as a student types it. The text is matched against patterns, and never evaluated."""

import math
import re
import unicodedata
from dataclasses import dataclass

LONGEST = 40
_DECIMAL = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_PLAIN = re.compile(rf"({_DECIMAL})(?:e([+-]?\d\d?))?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_TERM = rf"(?:{_DECIMAL}|{_DECIMAL}?√{_DECIMAL})"
_FRACTION = re.compile(rf"(?:(\d+) (?=\d+/\d+$))?({_TERM})(?:/([+-]?{_TERM}))?")
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "⁄": "/", "÷": "/", "’": "'"})


@dataclass(frozen=True)
class Typed:
    value: float
    unit: float = 0  # What its last digit counts, such as 0.01. It is 0 for a fraction or a root.
    figures: int = 0


def readings(text: str) -> list[Typed]:
    """What it may mean: nothing if it is no number, and two things if it is like 1,250."""
    if len(text) > LONGEST or re.search("[²³]", text):
        return []
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text))
    text = " ".join(text.translate(_SPELLINGS).lower().split())
    text = re.sub(r"(?:\* ?)?(?:sqrt|√) ?(?:\(([^()]*)\))?", r"√\1", text)
    text = re.sub(r" ?([-+/√%]) ?", r"\1", text).lstrip("=≈ ")
    scale = (-1 if text.startswith("-") else 1) * (0.01 if text.endswith("%") else 1)
    found = _unsigned(re.sub("^[-+]|%$", "", text))
    return [Typed(scale * one.value, abs(scale) * one.unit, one.figures) for one in found]


def _unsigned(text: str) -> list[Typed]:
    found = []
    if plain := _PLAIN.fullmatch(text):
        found.append(_decimal(plain[1], int(plain[2] or 0)))
    elif fraction := _FRACTION.fullmatch(text):
        whole, above, below = fraction.groups()
        if divisor := _term(below or "1"):
            found.append(Typed(int(whole or 0) + _term(above) / divisor))
    # A lone point is a decimal point, as it is everywhere else on the page.
    if (grouped := _GROUPED.fullmatch(text)) and not (plain and "." in text):
        found.append(_decimal(text.replace(grouped[1], "")))
    return found


def _decimal(text: str, exponent: int = 0) -> Typed:
    whole, _, decimals = text.replace(",", ".").partition(".")
    figures = len((whole + decimals).lstrip("0"))
    return Typed(
        float(f"{whole}.{decimals}e{exponent}"), 10.0 ** (exponent - len(decimals)), figures
    )


def _term(text: str) -> float:
    factor, _, root = text.replace(",", ".").partition("√")
    return float(factor if factor.strip("+-") else factor + "1") * math.sqrt(float(root or 1))
