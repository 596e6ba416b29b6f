"""A panel of code, to be read or copied."""

from dataclasses import dataclass

from chalkstep.figures.panels import Panel


@dataclass(frozen=True)
class Listing(Panel):
    text: str
