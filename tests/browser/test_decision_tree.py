"""The tree diagram, the split table and the downloads, used as a person would use them."""

import xml.etree.ElementTree as ET

import pytest
from playwright.sync_api import expect

TENNIS = "decision-tree?data=play-tennis"
LARGE = "decision-tree?data=uniform&n=450&depth=30"


def node(tab, number):
    return tab.player.locator(f'[data-key="node{number}"]')


def inside(box, frame):
    return all(
        frame[at] <= box[at] and box[at] + box[size] <= frame[at] + frame[size]
        for at, size in [("x", "width"), ("y", "height")]
    )


def test_nodes_light_their_rows_fold_and_go_to_their_steps(tab):
    tab.open(TENNIS + "&step=last")
    node(tab, 1).locator(".sends").hover()
    expect(tab.player.locator("tr.lit td:nth-child(2)").filter(has_text="Overcast")).to_have_count(
        4
    )
    node(tab, 2).locator(".knob").click()
    expect(tab.player.locator("[data-key]")).to_have_count(6)
    sent = len(tab.sent)
    node(tab, 3).locator(".sends").click()
    expect(tab.caption).to_contain_text("Humidity has the highest gain")
    assert len(tab.sent) == sent


def test_a_row_opens_into_its_working_and_all_its_thresholds(tab):
    tab.open("decision-tree?step=1")
    tab.player.locator("tr.opens").first.click()
    expect(tab.player.locator("tr.detail")).to_contain_text("1 − (105/210)² − (105/210)²")
    with tab.new_run():
        tab.player.get_by_role("button", name="List all").click()
    assert tab.player.locator("tr.detail tbody tr").count() > 150
    tab.player.locator("tr.open").click()
    expect(tab.player.locator("tr.detail")).to_have_count(0)


def test_downloads(tab):
    tab.open(TENNIS + "&step=1")
    files = {}
    for label in ("SVG", "Rules", "CSV"):
        with tab.page.expect_download() as download:
            tab.player.get_by_role("button", name=label).click()
        files[label] = download.value.path().read_text("utf-8")
    assert "Overcast" in ET.fromstring(files["SVG"]).itertext()
    assert "IF Outlook = Overcast THEN PlayTennis = Yes" in files["Rules"]
    assert "0.2467" in files["CSV"]


def test_a_large_tree_keeps_its_node_readable_and_pans_and_zooms(tab):
    tab.open(LARGE + "&step=200")
    port, focus = tab.player.locator(".Diagram .canvas"), tab.player.locator(".focus .box")
    for step in range(201, 206):
        tab.press("PageDown", step)
        assert inside(focus.bounding_box(), port.bounding_box())
        assert focus.bounding_box()["height"] > 30
    before, frame = focus.bounding_box(), port.bounding_box()
    middle = frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2
    tab.drag(middle, (middle[0] + 50, middle[1]))
    assert focus.bounding_box()["x"] == pytest.approx(before["x"] + 50, abs=1)
    tab.at_step(205)
    tab.player.get_by_role("button", name="Zoom in").click()
    assert focus.bounding_box()["height"] > 1.3 * before["height"]
    tab.player.get_by_role("button", name="Fit").click()
    assert inside(node(tab, 0).bounding_box(), frame) and inside(focus.bounding_box(), frame)


def test_two_fingers_zoom(new_tab, address):
    tab = new_tab(address, has_touch=True)
    tab.open(LARGE + "&step=200")
    focus, frame = (
        tab.player.locator(".focus .box"),
        tab.player.locator(".Diagram .canvas").bounding_box(),
    )
    before, screen = focus.bounding_box(), tab.page.context.new_cdp_session(tab.page)
    for kind, reach in [("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", 0)]:
        fingers = [
            {"x": frame["x"] + 300 + side * reach, "y": frame["y"] + 100} for side in (-1, 1)
        ]
        screen.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers if reach else []}
        )
    assert focus.bounding_box()["height"] == pytest.approx(2 * before["height"], rel=0.1)


def test_building_a_tree_and_tracing_a_row(tab):
    tab.open(TENNIS + "&timeline=build")
    tab.player.locator("tr.opens", has_text="Wind").click()
    with tab.new_run():
        tab.player.get_by_role("button", name="Split on Wind").click()
    expect(tab.caption).to_contain_text("Node #2 holds 3 No and 3 Yes")
    with tab.new_run():
        tab.player.get_by_role("button", name="Undo").click()
    expect(tab.caption).to_contain_text("Node #1 holds 5 No and 9 Yes")

    tab.open(TENNIS + "&timeline=trace")
    with tab.new_run():
        tab.player.locator("tr.sends").nth(2).click()
    expect(tab.caption).to_contain_text("Row 3 takes the branch Overcast")


def test_a_click_on_a_point_traces_that_row_and_the_star_still_drags(tab):
    tab.open("decision-tree?timeline=trace&data=maximal-margin")
    with tab.new_run():
        tab.page.mouse.click(*tab.pixel(4, 1))
    expect(tab.caption).to_contain_text("Row 7 takes")
    assert tab.query["row"] == "#7"
    with tab.new_run():
        tab.drag(tab.pixel(4, 1), tab.pixel(1.5, 3))
    expect(tab.caption).to_contain_text("The row takes")


def test_the_overview_of_a_very_wide_tree_starts_folded(tab):
    tab.open(LARGE + "&step=last")
    nodes = tab.player.locator("[data-key]")
    assert 5 <= nodes.count() <= 7
    tab.player.get_by_role("button", name="Unfold", exact=True).click()
    assert nodes.count() > 100
