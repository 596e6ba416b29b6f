"""A large diagram and the tools for editing points, with no pointer."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_decision_tree import LARGE, inside, node
from tests.browser.test_reach import tab_to


def press(tab, *keys):
    for key in keys:
        tab.page.keyboard.press(key)


def test_keys_pan_and_zoom_a_large_tree(tab):
    tab.open(LARGE + "&step=200")
    port, box = tab.player.locator(".Diagram .canvas"), tab.player.locator(".focus .box")
    expect(port.get_by_text("Arrows pan")).to_be_hidden()
    tab_to(tab, port)
    expect(port.get_by_text("Arrows pan")).to_be_visible()
    before = box.bounding_box()
    press(tab, "ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowUp")
    assert box.bounding_box()["x"] == pytest.approx(before["x"] + 40, abs=1)
    assert box.bounding_box()["y"] == pytest.approx(before["y"] + 40, abs=1)
    press(tab, "+", "+", "-")
    assert box.bounding_box()["height"] == pytest.approx(1.4 * before["height"], rel=0.02)
    tab.at_step(200)
    press(tab, "0")
    assert all(inside(part.bounding_box(), port.bounding_box()) for part in (box, node(tab, 0)))
    tab.press("ArrowRight", 201)  # With nothing to pan, the arrows step again.
    press(tab, "Tab")
    expect(port.locator(":focus")).to_have_count(0)


def test_keys_fold_a_tree_and_go_to_the_step_of_a_box(tab):
    tab.open("decision-tree?data=play-tennis&step=last")
    port = tab.player.locator(".Diagram .canvas")
    tab_to(tab, port)
    press(tab, "n", "n")
    expect(node(tab, 0).locator(".knob")).to_be_focused()
    press(tab, "Enter")
    expect(port.locator("[data-key]")).to_have_count(1)
    press(tab, "Enter", "n", "n", "Shift+N")
    expect(node(tab, 1).locator(".sends")).to_be_focused()
    press(tab, "Enter")
    expect(tab.caption).to_contain_text("#2")
    expect(tab.player.locator(".Diagram .canvas:focus-within")).to_have_count(1)


def test_keys_add_move_and_erase_a_point(tab):
    tab.open("kmeans?data=six-to-cluster&k=2")
    plot, bar = tab.player.locator(".canvas").first, tab.player.locator(".tools")

    def use(name):
        tab_to(tab, tab.player.get_by_role("button", name=name, exact=True))
        press(tab, "Enter")

    def answered():
        expect(bar).to_have_attribute("aria-busy", "false")
        tab.ready()

    use("Edit points")
    tab_to(tab, plot)
    press(tab, "Enter")
    expect(tab.caption).to_contain_text("7 points")
    answered()
    expect(plot).to_be_focused()

    use("Move")
    tab_to(tab, plot)
    tip = plot.locator(".tip:not(.help)")
    expect(tip).to_contain_text("Row 7")
    tab.page.keyboard.down("Shift")
    press(tab, *["ArrowUp"] * 8)
    tab.page.keyboard.up("Shift")
    answered()

    use("Erase")
    tab_to(tab, plot)
    expect(tip).to_be_hidden()
    press(tab, *["ArrowUp"] * 8)
    expect(tip).to_contain_text("Row 7")
    press(tab, "Enter")
    expect(tab.caption).to_contain_text("6 points")
    answered()

    use("Undo")
    expect(tab.caption).to_contain_text("7 points")
    tab.at_step(0)


def test_n_goes_from_point_to_point_while_editing(tab):
    tab.open("agglomerative?data=six-to-cluster&step=0")
    plot = tab.player.locator(".canvas").first
    tab_to(tab, tab.player.get_by_role("button", name="Edit points", exact=True))
    press(tab, "Enter")
    tab_to(tab, plot)
    rows = []
    for _ in range(6):
        press(tab, "n")
        rows.append(plot.locator(".tip:not(.help)").inner_text().partition(",")[0])
    assert sorted(rows) == [f"Row {row}" for row in range(1, 7)]
