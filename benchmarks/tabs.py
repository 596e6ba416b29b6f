"""A tab on Chalkstep and a tab on the usual page, each with a stopwatch. Times are in ms."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser, Locator

from benchmarks.harness import serving
from benchmarks.views import View
from chalkstep.data.dataset import Unsuitable
from chalkstep.lessons.kit.data_choice import NOISE, SEED
from chalkstep.lessons.kit.settings import Ladder, Number

HERE = Path(__file__).parent
USUAL = [
    *[sys.executable, "-m", "streamlit", "run", str(HERE / "usual_page.py")],
    *["--server.headless=true", "--server.address=localhost", "--browser.gatherUsageStats=false"],
    "--server.port",
]
BLANK, PLAYER = "about:blank", "[data-player]"
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
PLACES = [0.25, 0.65, 0.42, 0.85]  # Along a slider: each is a new, uncached value.
STEPS = 5
REST = 120  # Milliseconds.
PATIENCE = 15  # Seconds, after which a row has failed.


class Tab:
    """It has a browser context to itself, so it starts with nothing cached."""

    picture: tuple[str, str]  # An element, and the attribute of it that a new picture changes.

    def __init__(self, browser: Browser, address: str) -> None:
        self.address = address
        self.page = browser.new_page(viewport={"width": 1366, "height": 768})
        self.page.set_default_timeout(1000 * PATIENCE)
        self.page.add_init_script(path=HERE / "stopwatch.js")

    def wait(self, selector: str, *, present: bool = True, seconds: int = PATIENCE) -> None:
        """Looks at every frame. Playwright's own wait for a selector can be half a second late."""
        self.page.wait_for_function(
            "([selector, present]) => Boolean(document.querySelector(selector)) === present",
            arg=[selector, present],
            timeout=1000 * seconds,
        )

    def load(self, link: str = "") -> float:
        """From asking for the page to its first picture."""
        self.page.goto(f"{self.address}/{link}", wait_until="commit")
        self.wait("{}[{}]".format(*self.picture), seconds=90)
        return self.page.evaluate("nextPaint()")

    def visit(self, link: str = "") -> float:
        """The same, in a tab that is then closed."""
        with self.page:
            return self.load(link)

    def leave(self) -> None:
        self.page.goto(BLANK)

    def settle(self) -> None:
        self.wait(IDLE)

    def slide(self, slider: Locator, share: float) -> float:
        """From letting go of the slider to the new picture."""
        box = slider.bounding_box()
        assert box
        slider.hover(position={"x": share * box["width"], "y": 0.7 * box["height"]})
        self.page.mouse.down()
        return self.lap("pointerup", self.page.mouse.up)

    def type(self, box: Locator, number: int) -> float:
        """From pressing Enter to the new picture."""
        box.fill(str(number))
        return self.lap("keydown", lambda: self.page.keyboard.press("Enter"))

    def lap(self, event: str, act: Callable[[], None]) -> float:
        self.page.evaluate("nextPaint()")
        self.page.evaluate("watch => startLap(watch)", [event, *self.picture])
        act()
        lap = self.page.evaluate("lap")
        self.settle()
        return lap


class UsualTab(Tab):
    picture = ".gtitle", "data-unformatted"

    def __init__(self, browser: Browser, address: str, job: Path) -> None:
        super().__init__(browser, address)
        self.job = job

    def assign(self, view: View) -> None:
        X, y = view.rows
        np.savez(self.job, case=view.case, X=X, y=y)

    def redraw(self, view: View) -> float:
        """The first move is not counted, as it imports the model."""
        self.assign(view)
        if self.page.url == BLANK:
            self.load()
        slider = self.page.get_by_test_id("stSlider")
        return median([self.slide(slider, share) for share in PLACES][1:])


@contextmanager
def usual_server() -> Iterator[tuple[str, Path]]:
    """Its address, and the file that gives it its job. Chalkstep's settings do not reach it."""
    with TemporaryDirectory() as empty, serving(USUAL, Path(empty)) as address:
        yield address, Path(empty) / "job.npz"


class ChalkstepTab(Tab):
    picture = f"{PLAYER}[data-step]", "data-run"

    def upload(self, file: Path) -> None:
        self.page.goto(f"{self.address}/data?way=Upload")
        self.page.locator("input[type=file]").first.set_input_files(file)
        self.page.wait_for_function(
            "name => JSON.stringify(sessionStorage).includes(name)", arg=file.name
        )

    def open(self, view: View) -> float:
        """The kB that the server sends. Going by the tab's history saves loading Streamlit again."""
        if self.page.url == BLANK:
            self.load("kmeans?data=two-pairs&k=2")
        self.page.evaluate("travel('/data?data=six-points')")
        self.wait(PLAYER, present=False)
        self.settle()
        self.page.evaluate("link => travel(link)", f"/{view.link}")
        self.wait(f"{PLAYER}[aria-busy=false]")
        self.settle()
        if not self.frames:
            raise Unsuitable(" ".join(self.page.locator(PLAYER).inner_text().split()))
        return self.page.evaluate("received") / 1000

    @property
    def frames(self) -> int:
        return int(self.page.locator(PLAYER).get_attribute("data-steps") or 0)

    def seek(self, frame: int) -> None:
        self.page.locator(PLAYER).get_by_role("slider").first.fill(str(frame))
        self.wait(f"{PLAYER}[data-step='{frame}']")
        self.page.evaluate("nextPaint()")

    def step(self) -> float:
        """From a key press to the paint, at places spread over the run."""
        laps = []
        for frame in np.linspace(0, self.frames - 2, STEPS if self.frames > 1 else 0).round():
            self.seek(int(frame))
            # Pressed straight after a paint, a key would always wait a whole screen refresh.
            self.page.wait_for_timeout(REST)
            self.page.evaluate("watch => startLap(watch)", ["keydown", PLAYER, "data-step"])
            self.page.keyboard.press("PageDown")
            laps.append(self.page.evaluate("lap"))
        return median(laps) if laps else np.nan

    def setting(self, view: View, repeats: int) -> float:
        """From the middle of the run. New noise or a new seed has the same model fitted afresh."""
        settings = {name: s for name, s in view.setup.link.settings.items() if not s.hidden}
        numbers = [s for s in settings.values() if isinstance(s, Number | Ladder)]
        chosen = settings.get(NOISE.name) or settings.get(SEED.name) or next(iter(numbers), None)
        if not chosen:
            return np.nan
        if self.frames > 1:
            self.seek(self.frames // 2)
        sidebar = self.page.get_by_test_id("stSidebar")
        if chosen.folded and not sidebar.locator("details[open]").count():
            sidebar.get_by_text("More", exact=True).click()
        label = self.page.get_by_text(chosen.label, exact=True)
        control = sidebar.get_by_test_id("stElementContainer").filter(has=label)
        if getattr(chosen, "typed", False):
            return median(self.type(control.locator("input"), n + 1) for n in range(repeats))
        return median(self.slide(control, share) for share in PLACES[:repeats])

    def settle(self) -> None:
        super().settle()
        self.wait(f"{PLAYER}[aria-busy=true]", present=False)
