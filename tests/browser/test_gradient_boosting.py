"""Slow work, as a visitor meets it."""

from playwright.sync_api import expect

NINE_MODELS = "gradient-boosting?timeline=rate&data=moons&n=3000&noise=0.6&depth=6"


def test_slow_work_shows_progress_and_gives_way_to_a_new_setting(tab):
    tab.open(f"{NINE_MODELS}&rounds=2")
    rounds = tab.page.get_by_role("slider", name="Rounds")
    progress = tab.page.get_by_role("progressbar")
    rounds.press("End")
    expect(progress).to_be_visible()
    rounds.press("Home")
    expect(tab.caption).to_contain_text("after 1 round ")
    tab.ready()
    expect(progress).to_be_hidden()
    assert tab.query["rounds"] == "1"

    # Had the 500 rounds been finished out of sight, this visit would get them with no bar.
    tab.page.goto(f"{tab.address}/{NINE_MODELS}&rounds=500")
    expect(progress).to_be_visible()
