"""Every timeline beside the usual Streamlit and scikit-learn page, in a real browser."""

import argparse
from collections.abc import Iterator
from functools import partial
from math import isnan
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Error

from benchmarks.commands import command_times
from benchmarks.harness import chromium, serving
from benchmarks.markdown import head, row
from benchmarks.tabs import ChalkstepTab, UsualTab, usual_server
from benchmarks.views import REAL_FILE, SIZES, View, real_table, view_of
from chalkstep.data.dataset import Unsuitable
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.lesson import Lesson, Timeline

STEP_RATIO, SETTING_RATIO, MOST_KB, SLOWEST_STEP = 10, 2, 1000, 100
FIRST_PICTURES = 5
COLUMNS = ["Rows", "Usual page, ms", "Step, ms", "Faster", "Setting, ms", "Faster", "Download, kB"]
Chosen = dict[str, tuple[Lesson, Timeline]]


class Bench:
    """Each method prints a table, and yields the targets that were missed."""

    def __init__(self, browser: Browser, address: str, usual_address: str, job: Path) -> None:
        self.new_ours = partial(ChalkstepTab, browser, address)
        self.new_usual = partial(UsualTab, browser, usual_address, job)
        self.ours, self.usual = self.new_ours(), self.new_usual()

    def views(self, chosen: Chosen, size: str) -> Iterator[str]:
        real = REAL_FILE.name if real_table() else "Penguins"
        titles = {"default": "Default data", "10x": "Ten times the data", "real": real}
        head(titles[size], "View", *COLUMNS)
        if size == "real" and real_table():
            self.ours.upload(REAL_FILE)
        redraws: dict[object, float] = {}
        for name, (lesson, timeline) in chosen.items():
            try:
                view = view_of(lesson, timeline, size)
                model = view.case, view.rows[0].shape, view.rows[1].dtype
                if model not in redraws:
                    redraws[model] = self.usual.redraw(view)
                missed = list(self._view(name, view, size, redraws[model]))
            except Unsuitable as reason:
                row(name, f"Does not apply: {reason}")
                continue
            except Error as error:
                missed = [f"failed ({error.message.splitlines()[0]})"]
                row(name, *missed)
                self.ours.leave()
                self.usual.leave()
            if missed:
                yield f"{name}, {size}: {'; '.join(missed)}"

    def first_pictures(self, chosen: Chosen) -> Iterator[str]:
        """Of some views from across the list. A first visit, not counted, warms each server."""
        head("First picture in a new browser", "View", "Usual page, ms", "Chalkstep, ms", "Faster")
        ratios: list[float] = []
        for name in list(chosen)[:: -(-len(chosen) // FIRST_PICTURES)]:
            view = view_of(*chosen[name], "default")
            self.usual.assign(view)
            for _ in range(1 if ratios else 2):
                usual, ours = self.new_usual().visit(), self.new_ours().visit(view.link)
            ratios.append(usual / ours)
            row(name, f"{usual:.0f}", f"{ours:.0f}", f"{usual / ours:.2f}x")
        if median(ratios) < 1:
            yield f"first picture: {median(ratios):.2f}x as a median, not 1x"

    def _view(self, name: str, view: View, size: str, usual: float) -> Iterator[str]:
        """Only the default data has a target for a setting, so the others change it once."""
        kb, step = self.ours.open(view), self.ours.step()
        setting = self.ours.setting(view, 3 if size == "default" else 1)
        times = [
            cell
            for ms in (step, setting)
            for cell in (["–", "–"] if isnan(ms) else [f"{ms:.0f}", f"{usual / ms:.1f}x"])
        ]
        rows = f"{len(view.setup.data.y):,}" if view.setup.data else "–"
        row(name, rows, f"{usual:.0f}", *times, f"{kb:.0f}")
        if size == "10x" and step > SLOWEST_STEP:
            yield f"step {step:.0f} ms, over {SLOWEST_STEP}"
        if size == "default":
            for what, ms, target in [
                ("step", step, STEP_RATIO),
                ("setting", setting, SETTING_RATIO),
            ]:
                if usual / ms < target:
                    yield f"{what} {usual / ms:.2f}x, not {target}x"
            if kb > MOST_KB:
                yield f"download {kb:.0f} kB, over {MOST_KB}"


def commands() -> Iterator[str]:
    head("Commands", "Command", "Seconds")
    for command, seconds in command_times():
        row(command, "failed" if seconds is None else f"{seconds:.1f}")
        if seconds is None:
            yield f"{command}: failed"


def main() -> None:
    every = {
        f"{path}/{timeline.key}": (lesson, timeline)
        for path, lesson in all_lessons().items()
        for timeline in lesson.timelines
    }
    parts = [*SIZES, "first", "commands"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("views", nargs="*", metavar="VIEW", help="such as knn or svm/gamma")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="these tables")
    arguments = parser.parse_args()
    if unknown := set(arguments.views) - {*every, *all_lessons()}:
        parser.error(f"There is no view {', '.join(unknown)}. Choose from {', '.join(every)}.")
    asked = set(arguments.views or every)
    chosen = {name: pair for name, pair in every.items() if asked & {name, pair[0].path}}

    missed: list[str] = []
    with usual_server() as usual, serving() as address, chromium() as browser:
        bench = Bench(browser, address, *usual)
        for size in (size for size in SIZES if size in arguments.only):
            missed += bench.views(chosen, size)
        if "first" in arguments.only:
            missed += bench.first_pictures(chosen)
    if "commands" in arguments.only:
        missed += commands()
    print("\n### Missed targets\n", *([f"- {line}" for line in missed] or ["None."]), sep="\n")


if __name__ == "__main__":
    main()
