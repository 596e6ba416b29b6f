"""A boosted model as a sum of thumbnails: the start, plus each tree, makes the scores."""

import numpy as np

from algorithms.base import Floats
from chalkstep.figures import style
from chalkstep.figures.charts import axis, labels, line
from chalkstep.figures.images import heat_image, regions_image
from chalkstep.figures.panels import Figure, Strip, Trace
from chalkstep.lessons.ensembles.boosted import BoostedPicture

SLOTS, FIRST = 7, 3  # The start, the first trees, all those between, the latest, and the sum.
CELLS, GAP = 40, 10  # A thumbnail's side, and the room for a sign after it.
PITCH, CAPTION = CELLS + GAP, 13
WIDTH = SLOTS * PITCH - GAP
_LAYOUT = {
    "xaxis": axis("", 0, WIDTH, visible=False),
    "yaxis": axis("", -CAPTION, CELLS, visible=False),
}


def pushes(scores: Floats, column: int, many: bool, reach: float) -> str:
    """An image of scores: the followed class's colour where they are high, and another where low."""
    high, low = (column, -1) if many else (1, 0)
    return regions_image(np.where(scores > 0, high, low), np.abs(scores) / reach)


class Terms:
    """Every thumbnail has the same scale, so later trees are seen to add less."""

    def __init__(self, picture: BoostedPicture, column: int) -> None:
        self.picture, self.column, boosted = picture, column, picture.boosted
        self.start = np.full_like(self._small(picture.scores(0)), boosted.begin.start[column])
        self.first = [self._small(picture.added(i)) for i in range(min(FIRST, len(boosted.rounds)))]
        # A predicted number is drawn about its mean, and a score for a class about zero.
        self.centre = boosted.begin.start[0] if boosted.regress else 0
        self.reach = (np.abs(boosted.begin.Y - self.centre).max() or 1) if boosted.regress else 4

    def figure(self, number: int, scores: Floats) -> Figure:
        """The sum after this round, whose scores over the whole grid are given."""
        total = self._small(scores)
        terms = {"start": self.start - self.centre}
        terms |= {f"tree {i}": term for i, term in enumerate(self.first[:number], 1)}
        if number > FIRST:
            latest = self._small(self.picture.added(number - 1))
            if number > FIRST + 1:
                name = f"{FIRST + 1} to {number - 1}" if number > FIRST + 2 else f"tree {FIRST + 1}"
                terms[name] = total - self.start - sum(self.first) - latest
            terms[f"tree {number}"] = latest
        signs = ["+"] * (len(terms) - 1) + ["="]
        terms["score F"] = total - self.centre

        lefts = np.arange(len(terms)) * PITCH
        sheet = np.zeros((len(total), WIDTH))
        for left, term in zip(lefts, terms.values(), strict=True):
            sheet[:, left : left + CELLS] = term
            sheet[:, left + CELLS : left + PITCH] = term[:, -1:]
        image, traces = self._drawn(sheet, lefts)
        traces += [
            _boxes(lefts, lefts + CELLS, style.FAINT),
            labels(
                lefts + CELLS / 2,
                [-CAPTION / 2] * len(lefts),
                list(terms),
                style.MUTED,
                12,
                "middle center",
            ),
            labels(
                lefts[1:] - GAP / 2, [CELLS / 2] * len(signs), signs, style.INK, 15, "middle center"
            ),
        ]
        return Strip(traces, _LAYOUT, image=image, aspect=WIDTH / (CELLS + CAPTION))

    def _drawn(self, sheet: Floats, lefts: np.ndarray) -> tuple[str, list[Trace]]:
        """Curves for one feature. For two, an image, with paper laid over it between the slots."""
        if self.picture.plane.flat:
            x = np.arange(WIDTH)
            y = CELLS / 2 * (1 + np.clip(sheet[0] / self.reach, -1, 1))
            y[(x % PITCH >= CELLS) | (x >= lefts[-1] + CELLS)] = np.nan
            return "", [line(x + 0.5, y.round(1), style.ACCENT, 1.5)]
        sheet = np.vstack([sheet[:1].repeat(CAPTION, axis=0), sheet])
        boosted = self.picture.boosted
        image = (
            heat_image(sheet, -self.reach / 3, self.reach / 3)
            if boosted.regress
            else pushes(sheet, self.column, boosted.width > 1, self.reach / 4)
        )
        paper = {"fill": "toself", "fillcolor": style.PAPER}
        between = _boxes(lefts + CELLS, np.append(lefts[1:], WIDTH + 1), style.PAPER) | paper
        below = line([-1, WIDTH + 1, WIDTH + 1, -1], [0, 0, -CAPTION - 1, -CAPTION - 1], width=0)
        return image, [between, below | paper]

    def _small(self, scores: Floats) -> Floats:
        grid = scores[self.column]
        down, across = (max(size // CELLS, 1) for size in grid.shape)
        return grid[down // 2 :: down, across // 2 :: across].copy()


def _boxes(lefts: np.ndarray, rights: np.ndarray, colour: str) -> Trace:
    x = np.column_stack([lefts, rights, rights, lefts, lefts, np.nan * lefts]).ravel()
    return line(x, np.tile([0, 0, CELLS, CELLS, 0, np.nan], len(lefts)), colour, 1)
