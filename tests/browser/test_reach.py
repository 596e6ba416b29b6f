"""The keyboard on a plot, large screens, and long small print."""

from playwright.sync_api import expect

from tests.browser.test_player import BY_HAND


def tab_to(tab, target):
    target.focus()
    tab.page.keyboard.press("Shift+Tab")
    tab.page.keyboard.press("Tab")
    expect(target).to_be_focused()


def test_keys_drag_a_centre(tab):
    tab.open(BY_HAND)
    tab_to(tab, tab.player.locator(".canvas").first)
    keys = tab.page.keyboard
    keys.press("n")
    keys.press("n")
    with tab.new_run():
        keys.press("Shift+ArrowLeft")
    x, y = map(float, tab.query["centres"].split(";")[1].split(","))
    assert 2.8 < x < 3 and abs(y - 1.667) < 0.03
    tab.at_step(0)


def test_keys_click_a_plot_and_a_mouse_leaves_the_arrows_to_the_steps(tab):
    tab.open("multiclass")
    before, plot = tab.query["query"], tab.player.locator(".canvas").first
    tab_to(tab, plot)
    for _ in range(8):
        tab.page.keyboard.press("ArrowRight")
    with tab.new_run():
        tab.page.keyboard.press("Enter")
    assert float(tab.query["query"].split(",")[0]) > float(before.split(",")[0])
    tab.at_step(0)
    plot.click(position={"x": 2, "y": 2})
    tab.press("ArrowRight", 1)


def test_a_slide_has_larger_axes(new_tab, address):
    tab = new_tab(address, viewport={"width": 1920, "height": 1080})
    tab.open("knn?present=on")
    tab.page.wait_for_function(
        "parseFloat(document.querySelector('.xtick text')?.style.fontSize) > 19"
    )


def test_small_print_that_does_not_fit_opens(new_tab, address):
    tab = new_tab(address, viewport={"width": 1000, "height": 768})
    tab.open("random-forest?data=penguins")
    tab.player.get_by_role("button", name="… more").click()
    expect(tab.player.locator(".notes")).to_be_in_viewport(ratio=1)
