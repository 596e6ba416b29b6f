"""The player, links and uploads, on the kNN and k-means pages."""

import inspect

import pytest
from playwright.sync_api import expect

from algorithms.kmeans import move_centres
from benchmarks.harness import free_port, serving

BY_HAND = "kmeans?data=six-to-cluster&init=placed&centres=2.667,3;3,1.667"


def test_keys_and_buttons_need_no_server(tab):
    tab.open("knn?step=3")
    tab.at_step(3)
    tab.sent.clear()
    last = tab.steps - 1
    for key, step in [
        ("ArrowRight", 4),
        ("PageDown", 5),
        ("ArrowLeft", 4),
        ("PageUp", 3),
        ("End", last),
    ]:
        tab.press(key, step)
    for name, step in [("Previous", last - 1), ("First", 0), ("Next", 1), ("Last", last)]:
        tab.player.get_by_role("button", name=name).click()
        tab.at_step(step)
    tab.press("Home", 0)
    tab.player.get_by_label("Speed").select_option("4")
    tab.press("Space", last)
    expect(tab.player.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert tab.sent == []


def test_k_slider_moves_the_penguins_boundary_while_dragged(tab):
    tab.open("knn")
    tab.choose("Real and textbook tables", "Penguins")
    box = tab.player.get_by_role("slider").bounding_box()
    tab.page.mouse.move(box["x"] + 5, box["y"] + box["height"] / 2)
    tab.page.mouse.down()
    regions = set()
    for share in (0.2, 0.5, 0.8):
        before = tab.player.get_attribute("data-step")
        tab.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        expect(tab.player).not_to_have_attribute("data-step", before)
        expect(tab.caption).to_contain_text(
            f"k = {int(tab.player.get_attribute('data-step')) + 1},"
        )
        regions.add(tab.player.locator("img").first.get_attribute("src"))
    assert len(regions) == 3


def test_a_setting_keeps_the_step_and_the_link_keeps_all(tab, new_tab):
    tab.open("knn?step=2")
    tab.press("ArrowRight", 3)
    tab.player.locator(".canvas").first.evaluate("node => { node.kept = true }")
    tab.choose("Distance", "Manhattan")
    tab.at_step(3)
    assert tab.player.locator(".canvas").first.evaluate("node => node.kept")
    tab.press("ArrowRight", 4)  # The focus is still in the sidebar.
    assert (tab.query["metric"], tab.query["step"], tab.query["seed"]) == ("manhattan", "4", "0")
    other = new_tab(tab.address)
    other.open(tab.page.evaluate("location.pathname.slice(1) + location.search"))
    other.at_step(4)
    assert other.player.inner_text() == tab.player.inner_text()


def test_bad_values_fall_back_and_say_so(tab):
    tab.open("kmeans?k=<b>99</b>&noise=nan&colour=red&step=500")
    for said in (
        "“<b>99</b>” does not work for k",
        "for noise",
        "no setting called colour",
        "for step",
    ):
        expect(tab.notices).to_contain_text(said)
    assert (tab.query["k"], tab.query["noise"], tab.query["step"]) == ("3", "0.2", "0")


def test_code_is_the_real_source(tab):
    tab.open(BY_HAND + "&step=2")
    tab.player.get_by_role("button", name="Code").click()
    assert tab.player.locator("pre").text_content() == inspect.getsource(move_centres)
    tab.press("ArrowRight", 3)
    expect(tab.player.locator("pre").first).to_contain_text("def assign_points")


def test_marks_are_painted_where_plotly_puts_their_values(tab):
    tab.open(BY_HAND + "&step=last")
    colour_at = """(canvas, [x, y]) => {
        const box = canvas.getBoundingClientRect();
        const dot = new OffscreenCanvas(1, 1).getContext("2d");
        dot.drawImage(canvas, Math.round(box.x - x), Math.round(box.y - y));
        return [...dot.getImageData(0, 0, 1, 1).data];
    }"""
    canvas = tab.player.locator("canvas").first
    assert canvas.evaluate(colour_at, tab.pixel(0, 4)) == [0x2B, 0x7F, 0xD4, 255]
    assert canvas.evaluate(colour_at, tab.pixel(6, 2)) == [0xE8, 0x89, 0x0C, 255]


def test_a_click_moves_the_query_and_pointing_links_the_table(tab):
    tab.open("knn?timeline=point&data=maximal-margin&k=1&step=2")
    with tab.new_run():
        tab.page.mouse.click(*tab.pixel(3.6, 1.2))
    tab.at_step(2)
    assert [float(v) for v in tab.query["query"].split(",")] == pytest.approx([3.6, 1.2], abs=0.03)
    expect(tab.player.locator("tr.best td").first).to_have_text("7")
    tab.page.mouse.move(*tab.pixel(1, 4))
    expect(tab.player.locator("tr.lit td").first).to_have_text("4")


def test_dragging_a_centre_starts_again_from_there(tab):
    tab.open(BY_HAND + "&step=last")
    tab.drag(tab.pixel(5, 1), tab.pixel(2, 0.5))
    tab.page.wait_for_function(
        r"/centres=0.666667,3.666667%3B(2|2.0\d|1.9\d),/.test(location.search)"
    )
    tab.at_step(0)


def test_kmeans_steps_to_its_end_on_an_upload_that_a_bad_one_leaves_alone(tab, new_tab):
    tab.open("kmeans?k=2")
    with tab.new_run():
        tab.upload("mine.csv", 'size 6",<b>R&D</b>\n0,0\n0,1\n,5\n9,9\n9,10\n')
    tab.press("End", tab.steps - 1)
    for text in ("stops in round", "1 row was left out", "(0, 0.5)", "(9, 9.5)", "<b>R&D</b>"):
        expect(tab.player).to_contain_text(text)
    tab.upload("empty.csv", " \n")
    expect(tab.page.get_by_test_id("stAlert")).to_be_visible()
    expect(tab.player).to_contain_text("(9, 9.5)")

    stranger = new_tab(tab.address)
    stranger.open(tab.page.evaluate("location.pathname.slice(1) + location.search"))
    expect(stranger.notices).to_contain_text("it does not carry")
    expect(stranger.player).not_to_contain_text("(9, 9.5)")


def test_data_follows_from_page_to_page_and_back(tab):
    tab.open("knn?data=iris&step=8")
    tab.page.get_by_text("Clustering", exact=True).first.click()
    tab.page.get_by_role("menuitem", name="k-means").click()
    expect(tab.caption).to_contain_text("150 points")
    assert tab.query["data"] == "iris"
    tab.page.go_back()
    expect(tab.caption).to_contain_text("With k = 9")


def test_an_example_sets_the_page_up(tab):
    tab.open("knn")
    with tab.new_run():
        tab.page.get_by_role("button", name="Try this").click()
        tab.page.get_by_role("menuitem", name="Scaling changes the answer").click()
    expect(tab.notices).to_contain_text("Watch:")
    expect(tab.caption).to_contain_text("Gentoo wins")
    tab.choose("Scaling", "Standardise")
    expect(tab.caption).to_contain_text("Adelie wins")


def test_a_restarted_server_resumes_from_the_present_frame(new_tab):
    port = free_port()
    with serving(port=port) as address:
        tab = new_tab(address)
        tab.open("knn?step=2")  # A deep link, as the first request to a cold server.
        tab.choose("Distance", "Manhattan")
        assert tab.problems == []
    # Streamlit logs that it has given up just as it would put a dialog over the page.
    with tab.page.expect_console_message(lambda message: "still running" in message.text):
        pass
    tab.press("PageDown", 3)
    tab.press("ArrowLeft", 2)
    tab.player.get_by_role("button", name="Next").click()
    tab.at_step(3)
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    with serving(port=port):
        expect(tab.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-connection-state", "CONNECTED", timeout=90_000
        )
        tab.page.wait_for_timeout(3000)
        tab.choose("Weights", "1 / distance")
        assert (tab.query["metric"], tab.query["step"]) == ("manhattan", "3")
        tab.press("PageDown", 4)
        seen = tab.caption.text_content()
        tab.page.wait_for_url("**step=4")
        tab.page.reload()
        tab.at_step(4)
        expect(tab.caption).to_have_text(seen)
        tab.page.close()
    tab.problems.clear()  # The browser logs each failed attempt to reconnect.
