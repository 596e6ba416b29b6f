"""Boosting, round by round: start, see what is wrong, fit a tree to it, add a little, repeat."""

from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.base import Floats
from algorithms.trees.boosting import Round, shrunken_step
from algorithms.trees.tree import Tree
from chalkstep.figures import style
from chalkstep.figures.charts import axis, dots, haloed, labels, line
from chalkstep.figures.images import heat_image, ramp_colours
from chalkstep.figures.panels import Across, Down, Figure, Trace, formula
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count, num
from chalkstep.figures.trees.leaves import LeafMap
from chalkstep.lessons.ensembles.arithmetic import BY_HAND, Arithmetic, Stage
from chalkstep.lessons.ensembles.boosted import Boosted, BoostedPicture
from chalkstep.lessons.ensembles.member import opener
from chalkstep.lessons.ensembles.scripts import script
from chalkstep.lessons.ensembles.terms import Terms, pushes
from chalkstep.lessons.kit.lesson import Frame, Run
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.script import Script

SLOW_ROUNDS = 4  # These are taken in three moves each.
MOST_STICKS = 300  # More would only make a grey band, in every frame.


def play_rounds(sums: Arithmetic) -> Run[tuple[int, Stage]]:
    view, last = _Rounds(sums), len(sums.boosted.rounds)
    moves = Stage.SLOPES, Stage.TREE, Stage.STEP
    slow = [(n, stage) for n in range(1, min(SLOW_ROUNDS, last) + 1) for stage in moves]
    quick = [(n, Stage.WHOLE) for n in thinned(range(SLOW_ROUNDS + 1, last + 1), 22, 8)]
    notes = view.plane.notes(painted=True)
    if not sums.boosted.regress:
        notes.append("The deeper the colour, the surer the model.")
    notes.append("Thumbnails show trees times the learning rate.")
    notes += ["The table's rows are ringed."] * bool(len(view.followed))
    if view.plane.flat and len(view.stuck) < len(view.drawn):
        notes.append(f"Sticks are drawn for {len(view.stuck)} of the rows.")
    steps = [(1, Stage.START), *slow, *quick]
    repeat = partial(_script, sums.boosted)
    return Run(steps, lambda step: view.frame(*step), notes=notes, start=1, script=repeat)


def _script(boosted: Boosted) -> Script:
    return script(
        boosted.model,
        """begin, *rounds = model.steps(X, y)
print("Every row starts from", begin.start.round(3), f"and the loss is {begin.loss:.3f}")
for step in rounds:
    largest = abs(step.residuals).max()
    print(f"Round {step.n_estimators}: residuals up to {largest:.3f}, then loss {step.loss:.3f}")""",
        'print(f"Test loss {model.staged_losses(X_test, y_test)[-1]:.3f}")'
        * bool(len(boosted.data.test)),
    )


class _Rounds:
    def __init__(self, sums: Arithmetic) -> None:
        self.sums, self.boosted, self.column = sums, sums.boosted, sums.column
        self.data = data = sums.boosted.data
        self.plane = plane = Plane(data)
        self.picture = BoostedPicture(sums.boosted, plane)
        self.terms = Terms(self.picture, sums.column)
        self.drawn = np.flatnonzero(np.isin(data.train, plane.shown))  # Places among training rows.
        self.followed = (
            np.intersect1d(sums.rows, self.drawn) if len(data.train) > BY_HAND else self.drawn[:0]
        )
        self.stuck = np.union1d(self.drawn[:: len(self.drawn) // MOST_STICKS + 1], self.followed)
        first = self.boosted.rounds[0]
        self.reach = 1.1 * np.abs([first.residuals, first.leaf_values]).max() or 1
        if not self.boosted.regress:
            self.reach = min(max(self.reach, 1.1), 4)
        self.points = [*plane.points, *self._rings(plane.xy[data.train])]
        self.whose = (
            f" for {self.boosted.class_name(self.column)}" if self.boosted.width > 1 else ""
        )

    def frame(self, number: int, stage: Stage) -> Frame:
        step, sums = self.boosted.rounds[number - 1], self.sums
        done = number if stage >= Stage.STEP else number - 1
        scores = self.picture.scores(done)
        row = self.data.rows[self.data.train[sums.rows[0]]]
        title = {Stage.START: "Every row", Stage.TREE: f"The leaf of row {row}"}.get(
            stage, f"Row {row}"
        )
        worked = Across([formula(sums.formula(step, stage), title=title), opener(number)])
        pictures = [self._model(step, stage, done, scores), self._member(step, stage)]
        below = [
            Down([replace(self.terms.figure(done, scores), size=1.1), worked], size=1.25),
            sums.table(step, stage),
        ]
        moves = ["Start", f"Find the {sums.slopes}", f"Fit tree {number}", "Add a shrunken step"]
        start = [type(self.boosted.loss).start]
        return Frame(
            self._caption(step, stage),
            Down([Across(pictures, size=2), Across(below)]),
            move=[*moves, f"Go to round {number}"][stage],
            code=start
            if stage == Stage.START
            else [shrunken_step]
            if stage >= Stage.STEP
            else sums.code(stage),
            label=f"round {number}" if stage else "start",
            ask=sums.question(step, stage),
        )

    def _caption(self, step: Round, stage: Stage) -> str:
        boosted, number = self.boosted, step.n_estimators
        if stage == Stage.START:
            start = num(boosted.begin.start[self.column])
            if boosted.regress:
                rule = f"Every row starts from the same prediction: the mean, {start}."
            elif boosted.width == 1:
                rule = (
                    f"Every row starts from the same score, {start}: the log-odds "
                    f"of class “{boosted.class_name(0)}”."
                )
            else:
                rule = (
                    f"Every row has {boosted.width} scores, one for each class, and a softmax turns them "
                    f"into chances. The score{self.whose} starts at {start}."
                )
            return f"{rule} So far {boosted.loss_words(0)}."
        if stage == Stage.SLOPES:
            largest = num(np.abs(step.residuals[:, self.column]).max())
            return (
                f"Round {number}. {self.sums.slope_words()} The "
                f"{self.sums.slopes}{self.whose} reach a size of {largest}."
            )
        if stage == Stage.TREE:
            leaves = count(len(step.new_trees[self.column].leaves()), "leaf", "leaves")
            many = f"This round grows {boosted.width} trees, one for each class. " * (
                boosted.width > 1
            )
            return (
                f"{many}Tree {number}{self.whose} is a regression tree with {leaves}, fitted to the "
                f"{self.sums.slopes}. {self.sums.leaf_words()}"
            )
        what = "each class's tree" if boosted.width > 1 else "its tree"
        ending = f" {boosted.stop_words()}" if step.stop else ""
        added = f"Round {number} adds {num(boosted.rate)} times {what}."
        return f"{added} Now {boosted.loss_words(number)}.{ending}"

    def _model(self, step: Round, stage: Stage, done: int, scores: Floats) -> Figure:
        sticks = []
        if self.picture.curved:
            now = step.scores if stage >= Stage.STEP else step.before
            ends = self.boosted.loss.predictions(now)[:, 0], self.boosted.begin.Y[:, 0]
            sticks = [self._sticks(*ends, "sticks")] if stage else []
        title = f"The model after {count(done, 'round')}"
        return self.picture.figure(scores, [*sticks, *self.points], title=title)

    def _member(self, step: Round, stage: Stage) -> Figure:
        """What is left to learn, with this round's tree once it has been fitted."""
        tree, residuals = step.new_trees[self.column], step.residuals[:, self.column]
        slopes = self.sums.slopes
        title = f"The {slopes}{self.whose}" if stage else f"No {slopes} yet"
        grid, values = None, []
        if stage >= Stage.TREE:
            title = f"Tree {step.n_estimators}{self.whose}, fitted to the {slopes}"
            grid = self.picture.surface.of(tree, tree.value)
            values = self._leaf_marks(tree)
        draw = self._as_sticks if self.plane.flat else self._as_dots
        return draw(residuals if stage else None, grid, values, title)

    def _as_sticks(
        self, residuals: Floats | None, grid: Floats | None, values: list[Trace], title: str
    ) -> Figure:
        plane, data = self.plane, self.data
        traces = [line([plane.low[0], plane.high[0]], [0, 0], style.FAINT, 1)]
        if residuals is not None:
            places = np.column_stack([plane.xy[data.train, 0], residuals])
            groups = np.zeros(len(places), int) if self.boosted.regress else data.y[data.train]
            traces.append(self._sticks(0 * residuals, residuals, "residuals"))
            for group in np.unique(groups).tolist():
                rows = self.drawn[groups[self.drawn] == group]
                look = style.colour(group), plane.point_size, style.symbol(group)
                traces.append(
                    dots(
                        *plane.rounded(places[rows]), *look, customdata=data.rows[data.train[rows]]
                    )
                )
            traces += self._rings(places)
        if grid is not None:
            traces += [
                self.picture.curve(np.clip(grid, -9 * self.reach, 9 * self.reach), style.INK, 2.5),
                *values,
            ]
        up = axis(self.sums.height, -self.reach, self.reach, showgrid=False, mirror=True)
        layout = {**plane.figure([]).layout, "yaxis": up}
        return Figure(traces, layout, legend=[style.Key("leaf value", style.INK)], title=title)

    def _as_dots(
        self, residuals: Floats | None, grid: Floats | None, values: list[Trace], title: str
    ) -> Figure:
        plane, train, reach = self.plane, self.data.train, self.reach
        sizes, traces, image = np.full(len(self.data.y), 3.0), [], ""
        if residuals is not None:
            largest = reach if self.boosted.regress else 1
            sizes[train] += (
                1.8 * plane.point_size * np.sqrt(np.minimum(np.abs(residuals) / largest, 1))
            )
        legend = [style.Key(f"larger marks for larger {self.sums.slopes}", style.MUTED, "circle")]
        if self.boosted.regress:
            shades = ramp_colours(
                (np.zeros(len(train)) if residuals is None else residuals)[self.drawn],
                -reach,
                reach,
            )
            traces = [plane.marks(train[self.drawn], shades, size=sizes)]
            ends = num(-reach, 1), "0", num(reach, 1)
            legend += [
                style.Key(*pair, "circle") for pair in zip(ends, style.RAMP[::2], strict=True)
            ]
            image = "" if grid is None else heat_image(grid, -reach, reach)
        else:
            traces = plane.labelled(train, size=sizes * 0.8)
            image = "" if grid is None else pushes(grid, self.column, self.boosted.width > 1, reach)
        return plane.figure([*traces, *values], image=image, legend=legend, title=title)

    def _leaf_marks(self, tree: Tree) -> list[Trace]:
        """Each leaf's outline, and its value where there is room to write it."""
        plane, leaves = self.plane, self.picture.surface.leaves(tree)
        span = plane.high - plane.low
        roomy = [leaf for leaf, (low, high) in leaves.items() if ((high - low) / span > 0.09).all()]
        places = np.reshape([leaves[leaf].mean(axis=0) for leaf in roomy], (-1, 2))
        if plane.flat:  # Above the leaf's line, unless that runs along the top.
            places[:, 1] = np.where(tree.value[roomy] > 0.7 * self.reach, -0.88, 0.88) * self.reach
        else:  # By the leaf's outer edge, where points are fewest.
            inside = np.reshape([leaves[leaf][:, 1] for leaf in roomy], (-1, 2))
            bottoms, tops = (inside + np.array([0.05, -0.05]) * span[1]).T
            places[:, 1] = np.where(plane.high[1] - tops <= bottoms - plane.low[1], tops, bottoms)
        texts = [num(tree.value[leaf]) for leaf in roomy]
        written = haloed(labels(*plane.rounded(places), texts, style.INK, 14, "middle center"))
        if plane.flat:
            cuts = [[[low[0], -self.reach], [low[0], self.reach]] for low, _ in leaves.values()]
            return [plane.paths(cuts, style.FAINT, 1, "dash"), written]
        return [LeafMap(plane, tree).borders(style.INK), written]

    def _sticks(self, bottoms: Floats, tops: Floats, name: str) -> Trace:
        x = self.plane.xy[self.data.train, 0]
        corners = np.array([[x, bottoms], [x, tops], [np.nan * x] * 2]).transpose(2, 0, 1)
        places = self.plane.rounded(corners[self.stuck].reshape(-1, 2))
        return line(*places, style.MUTED, 1, meta={"glide": name})

    def _rings(self, places: Floats) -> list[Trace]:
        """The rows of the table, ringed. `places` has one for each training row."""
        x, y = self.plane.rounded(places[self.followed])

        return [dots(x, y, style.INK, 15, "circle-open", edge_width=1.6)]
