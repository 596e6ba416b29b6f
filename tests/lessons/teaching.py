"""The classes of docs/teaching.md, read from its tables."""

import re
from pathlib import Path
from typing import NamedTuple

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")


class Part(NamedTuple):
    minutes: int
    links: list[str]
    seen: str


def links_in(text):
    return re.findall(r"\(http://localhost:8501/(\S+?)\)", text)


CLASSES = [
    [
        Part(int(minutes), links_in(links), seen)
        for minutes, links, seen in re.findall(r"^\| (\d+) \|(.*)\|.*\|(.*)\|$", section, re.M)
    ]
    for section in GUIDE.split("\n## ")[1:]
]
