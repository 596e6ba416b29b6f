"""Regions and heat maps as small palette images, which browsers show far faster than contours."""

import base64
import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from algorithms.base import Floats, Ints
from chalkstep.figures.style import RAMP, colour

SHADES = 6  # Each group has this many strengths of tint, and one more for its border.
_TINTS = [*np.linspace(14, 64, SHADES).round().astype(int), 165]
_STOPS = np.array([list(bytes.fromhex(stop[1:])) for stop in RAMP])
_LEVELS = [
    bytes(round(np.interp(along, range(len(RAMP)), channel)) for channel in _STOPS.T)
    for along in np.linspace(0, len(RAMP) - 1, 33)
]


def regions_image(groups: Ints, strength: Floats | None = None) -> str:
    """Each cell in its group's colour (-1 for none), paler where `strength`, 0 to 1, is low."""
    shade = np.full(groups.shape, SHADES - 2, np.uint8)
    if strength is not None:
        shade[:] = np.clip(strength * SHADES, 0, SHADES - 1)
    across, up = groups[:, 1:] != groups[:, :-1], groups[1:] != groups[:-1]
    for side, differs in (
        (shade[:, 1:], across),
        (shade[:, :-1], across),
        (shade[1:], up),
        (shade[:-1], up),
    ):
        side[differs] = SHADES
    palette = b"".join(
        bytes.fromhex(colour(group)[1:]) + bytes([tint])
        for group in range(-1, groups.max() + 1)
        for tint in _TINTS
    )
    return _data_url((groups + 1).astype(np.uint8) * len(_TINTS) + shade, palette)


def heat_image(values: Floats, low: float, high: float) -> str:
    """Each cell coloured along RAMP by its value."""
    palette = b"".join(level + bytes([140]) for level in _LEVELS)
    return _data_url(_level(values, low, high), palette)


def ramp_colours(values: Floats, low: float, high: float) -> list[str]:
    """The same colours, for points."""
    return ["#" + _LEVELS[level].hex() for level in _level(values, low, high)]


def _level(values: Floats, low: float, high: float) -> NDArray[np.uint8]:
    top = len(_LEVELS) - 1
    return np.clip((values - low) / (high - low or 1) * top + 0.5, 0, top).astype(np.uint8)


def _data_url(cells: NDArray[np.uint8], palette: bytes) -> str:
    image = Image.fromarray(np.ascontiguousarray(cells[::-1]))  # A grid's first row is the lowest.
    image.putpalette(palette, "RGBA")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
