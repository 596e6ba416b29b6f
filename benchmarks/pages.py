"""Each lesson beside the usual Streamlit and scikit-learn page, in a real browser.

python -m benchmarks.pages [--all] [LESSON or LINK ...]
"""

import argparse
import gzip
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Locator, Page

from benchmarks.harness import chromium, serving
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.packing import pack
from chalkstep.lessons.kit.settings import Ladder, Number
from chalkstep.lessons.kit.setup import Setup, set_up

HERE = Path(__file__).parent
USUAL = [
    *[sys.executable, "-m", "streamlit", "run", str(HERE / "usual_page.py")],
    *["--server.headless=true", "--server.address=localhost", "--browser.gatherUsageStats=false"],
    "--server.port",
]
READY = "[data-player][data-step][aria-busy=false]"
PLACES = [
    0.1,
    0.6,
    0.2,
    0.8,
    0.45,
    0.7,
    0.05,
    0.9,
]  # Along a slider: each is a new, uncached value.


def slide(page: Page, slider: Locator, selector: str, attribute: str) -> tuple[float, float]:
    """Median ms from letting go of the slider to the new picture, and to all of the new run."""
    painted, whole = [], []
    for share in PLACES:
        slider.scroll_into_view_if_needed()
        box, was = slider.bounding_box(), slider.inner_text()
        assert box
        page.mouse.move(box["x"] + share * box["width"], box["y"] + 0.7 * box["height"])
        page.wait_for_timeout(400)
        page.mouse.down()
        page.wait_for_timeout(100)
        page.evaluate("watch => startLap(watch)", ["pointerup", selector, attribute])
        moved, start = slider.inner_text() != was, page.evaluate("performance.now()")
        page.mouse.up()
        if moved:
            painted.append(page.evaluate("lap"))
            page.wait_for_function("!document.querySelector('[data-player][aria-busy=true]')")
            whole.append(page.evaluate("performance.now()") - start)
    return statistics.median(painted[1:]), statistics.median(whole[1:])


def time_usual(page: Page, address: str) -> float:
    page.goto(address)
    page.wait_for_selector(".gtitle", timeout=90_000)
    return slide(page, page.get_by_test_id("stSlider"), ".gtitle", "data-unformatted")[0]


def time_steps(page: Page, frames: int) -> float:
    """Median ms from a key press to the paint, at places spread over the whole run."""
    laps = []
    for place in np.linspace(0, frames - 2, 13 if frames > 1 else 0).round():
        page.locator("[data-player]").get_by_role("slider").fill(f"{place:.0f}")
        page.wait_for_timeout(400)  # Any easing has finished.
        page.evaluate("watch => startLap(watch)", ["keydown", "[data-player]", "data-step"])
        page.keyboard.press("PageDown")
        laps.append(page.evaluate("lap"))
    return statistics.median(laps) if laps else np.nan


def slider_label(setup: Setup) -> str:
    """Noise, where there is one: new data means that every model is fitted afresh."""
    sliders = {
        name: setting.label
        for name, setting in setup.link.settings.items()
        if isinstance(setting, Number | Ladder)
        and not (setting.hidden or setting.folded or getattr(setting, "typed", False))
    }
    return sliders.get("noise") or next(iter(sliders.values()), "")


def time_lesson(page: Page, address: str, link: str, usual: float) -> str:
    path, _, query = link.partition("?")
    setup = set_up(all_lessons()[path], parse_query(query))
    if not slider_label(setup) and "data=" not in query:  # A textbook table has no noise to change.
        return time_lesson(page, address, f"{path}?{query}&data=blobs".replace("?&", "?"), usual)
    run = setup.run()
    size = len(gzip.compress(pack(run), 4))
    page.goto(f"{address}/{link}")
    page.wait_for_selector(READY, timeout=90_000)
    step, setting, whole = time_steps(page, len(run.steps)), np.nan, np.nan
    if label := slider_label(setup):
        page.locator("[data-player]").get_by_role("slider").fill(str(len(run.steps) // 2))
        slider = page.get_by_test_id("stSlider").filter(has=page.get_by_text(label, exact=True))
        setting, whole = slide(page, slider, "[data-player]", "data-run")
    return (
        (
            f"| {link} | {usual:.0f} | {step:.0f} | {usual / step:.1f}x | {setting:.0f} | "
            f"{usual / setting:.1f}x | {whole:.0f} | {size / 1000:.0f} |"
        )
        .replace("nanx", "–")
        .replace("nan", "–")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links", nargs="*", default=list(all_lessons()))
    parser.add_argument("--all", action="store_true", help="every timeline, not only the first")
    arguments = parser.parse_args()
    print(
        "| Lesson | Usual page, ms | Step, ms | Faster | Setting, ms | Faster | Whole run, ms | Run, kB |"
    )
    print("|---|---|---|---|---|---|---|---|")
    # The usual page runs in an empty folder, out of reach of Chalkstep's Streamlit settings.
    with (
        tempfile.TemporaryDirectory() as empty,
        serving(USUAL, Path(empty)) as theirs,
        serving() as ours,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.add_init_script(path=HERE / "stopwatch.js")
        for link in arguments.links:
            path = link.partition("?")[0]
            usual = time_usual(page, f"{theirs}/?case={path.replace('-', '_')}")
            others = all_lessons()[path].timelines[1:] if arguments.all else []
            for view in [link, *(f"{path}?timeline={timeline.key}" for timeline in others)]:
                print(time_lesson(page, ours, view, usual), flush=True)


if __name__ == "__main__":
    main()
