"""The short cuts between a changed setting and its picture."""

# The lane's 150 ms never run out, so a picture comes by way of it or not at all.
PATIENT = """{
    const real = setTimeout;
    window.setTimeout = (action, ms, ...rest) => real(action, ms === 150 ? 1e6 : ms, ...rest);
}"""
WATCH = """() => {
    window.states = [];
    const app = document.querySelector("[data-testid=stApp]");
    new MutationObserver(() => states.push(app.dataset.testScriptState)).observe(
        document.querySelector("[data-player]"), {attributeFilter: ["aria-busy"]}
    );
}"""


def test_the_picture_overtakes_streamlit_and_the_controls_follow(tab):
    tab.page.add_init_script(PATIENT)
    tab.open("knn?timeline=point&seed=731")
    tab.page.evaluate(WATCH)
    with tab.new_run():
        tab.page.mouse.click(*tab.pixel(0.5, 0.25))
    assert tab.page.evaluate("states")[0] in ("notRunning", "rerunRequested")
    seen = tab.caption.text_content()
    tab.page.reload()
    tab.ready()
    assert tab.caption.text_content() == seen


def test_axes_that_only_moved_are_those_of_a_fresh_page(tab):
    def ticks():
        labels = tab.player.locator(".xtick text, .ytick text")
        return sorted(
            labels.evaluate_all("all => all.map(t => [t.textContent, t.getAttribute('transform')])")
        )

    tab.open("kmeans?data=blobs&step=2")
    before = ticks()
    noise = tab.page.get_by_test_id("stSidebar").get_by_role("slider", name="Noise")
    with tab.new_run():
        noise.press("Tab")
        noise.press("End")
    moved = ticks()
    tab.page.reload()
    tab.ready()
    assert moved == ticks() != before
