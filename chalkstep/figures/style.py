"""Colours and marks. A class looks the same on every page, and differs by shape as well as colour."""

from dataclasses import dataclass

# The player swaps these for their entries in DARK when the page is dark.
INK, MUTED, FAINT, GRID, PAPER = "#1d2733", "#66717f", "#b4bcc6", "#e9ecf0", "#ffffff"
DARK = {INK: "#eef1f5", MUTED: "#9aa5b3", FAINT: "#56606d", GRID: "#262d37", PAPER: "#12161c"}

# Mid-tones that read on both papers. The first four stay distinct with red-green colour blindness.
COLOURS = (
    "#2b7fd4", "#e8890c", "#12a07c", "#cc6fa8", "#8468e0", "#d6452f",
    "#56b4e9", "#a3a021", "#a06a42", "#f2a0b4", "#4fcbb9", "#7d8794",
)  # fmt: skip
SYMBOLS = (
    "circle", "square", "triangle-up", "diamond", "cross", "triangle-down",
    "x", "star", "pentagon", "triangle-left", "hourglass", "triangle-right",
)  # fmt: skip
# For lines that stand for no class.
TRAIN, TEST, ACCENT = MUTED, "#8468e0", "#d6452f"
# Low to high, for a predicted number: it brightens all the way, and neither end is black or white.
RAMP = ("#6a3d9a", "#3f6fb5", "#21a09a", "#6cc561", "#e8c51c")


@dataclass(frozen=True)
class Key:
    """A mark and its name, in a legend or a table's cell.

    `symbol` is one of SYMBOLS, or "circle-open", "line" or "dash".
    """

    label: str
    colour: str
    symbol: str = "line"


def colour(group: int) -> str:
    """Group -1 is no group: unassigned, or noise."""
    return MUTED if group < 0 else COLOURS[group % len(COLOURS)]


def symbol(group: int) -> str:
    return SYMBOLS[(max(group, 0) + max(group, 0) // len(COLOURS)) % len(SYMBOLS)]


def key(group: int, label: str) -> Key:
    return Key(label, colour(group), symbol(group))


def see_through(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
