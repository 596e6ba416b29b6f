"""One visitor's tab, driven as a person would drive it."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from chalkstep.lessons.kit.link import parse_query

expect.set_options(timeout=30_000)


class Tab:
    def __init__(self, page, address):
        self.page, self.address, self.problems, self.sent = page, address, [], []
        self.player = page.locator("[data-player]")
        self.caption = self.player.locator(".caption")
        self.notices = self.player.locator(".notices")
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on("console", self._on_console)
        page.on("request", self._on_request)
        page.on(
            "websocket", lambda socket: socket.on("framesent", lambda data: self.sent.append(data))
        )

    def _on_console(self, message):
        if message.type in ("error", "warning"):
            self.problems.append(f"{message.text} at {message.location['url']}")

    def _on_request(self, request):
        if not request.url.startswith((self.address, "data:", "blob:")):
            self.problems.append(f"outside request: {request.url}")

    def open(self, link):
        self.page.goto(f"{self.address}/{link}")
        self.ready()

    def ready(self):
        self.page.wait_for_selector("[data-player][data-step][aria-busy=false]")
        self.page.wait_for_selector("[data-test-script-state=running]", state="detached")

    @contextmanager
    def new_run(self):
        """Wait for what is done inside to bring a whole new run."""
        before = self.player.get_attribute("data-run")
        yield
        expect(self.player).not_to_have_attribute("data-run", before)
        self.ready()

    @property
    def steps(self):
        return int(self.player.get_attribute("data-steps"))

    @property
    def query(self):
        return parse_query(urlsplit(self.page.evaluate("location.href")).query)

    def at_step(self, step):
        expect(self.player).to_have_attribute("data-step", str(step))

    def press(self, key, lands_on):
        self.page.keyboard.press(key)
        self.at_step(lands_on)

    def choose(self, label, option):
        with self.new_run():
            box = self.page.get_by_role("combobox", name=label)
            box.scroll_into_view_if_needed()
            self.page.wait_for_timeout(300)  # A list that opens during a scroll closes again.
            box.click()
            self.page.get_by_role("option", name=option, exact=True).click()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
        self.page.locator("input[type=file]").set_input_files(file)

    def pixel(self, x, y, figure=0):
        """Where on the screen this place on a plot is, by Plotly's own reckoning."""
        return (
            self.player.locator(".js-plotly-plot")
            .nth(figure)
            .evaluate(
                """(plot, [x, y]) => {
                const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout;
                return [box.x + xaxis._offset + xaxis.d2p(x), box.y + yaxis._offset + yaxis.d2p(y)];
            }""",
                [x, y],
            )
        )

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=5)
        self.page.mouse.up()
