"""Every view of every lesson opens, steps and fits the screen, with a clean console."""

import pytest
from playwright.sync_api import expect

from chalkstep.lessons import all_lessons

LESSONS = all_lessons()


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_opens_steps_and_fits(tab, lesson):
    tab.open(lesson.path)
    for timeline in lesson.timelines:
        if timeline is not lesson.timelines[0]:
            with tab.new_run():
                tab.page.locator(".st-key-heading").get_by_text(
                    timeline.title, exact=True
                ).last.click()
        assert tab.query["timeline"] == timeline.key
        tab.press("Home", 0)
        first = tab.caption.inner_text()
        for step in range(1, min(tab.steps, 4)):
            tab.page.get_by_role("button", name="Next").click()
            tab.at_step(step)
        tab.press("End", tab.steps - 1)
        assert tab.steps == 1 or tab.caption.inner_text() != first
        expect(tab.page.get_by_test_id("stException")).to_have_count(0)
        box = tab.player.bounding_box()
        assert box["y"] + box["height"] <= 768 and box["x"] + box["width"] <= 1366

    tab.page.set_viewport_size({"width": 390, "height": 800})
    tab.page.wait_for_function("(p) => p.scrollWidth <= 390", arg=tab.player.element_handle())


def test_home_shows_each_lesson_in_order(tab):
    tab.page.goto(tab.address)
    expect(tab.page.locator(".cover .panel")).to_have_count(len(LESSONS))
    links = tab.page.locator(".st-key-gallery a")
    titles = [f"{i}. {lesson.title}" for i, lesson in enumerate(LESSONS.values(), 1)]
    expect(links).to_have_text(titles)
    links.first.click()
    tab.ready()
    assert f"/{next(iter(LESSONS))}?" in tab.page.evaluate("location.href")
