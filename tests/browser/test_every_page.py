"""Every view of every lesson opens, steps and fits the screen, with a clean console.

Every page also passes axe-core, in both themes.
"""

from itertools import islice
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from chalkstep.lessons import all_lessons
from tests.browser import axe
from tests.lessons.walk import walk

LESSONS = all_lessons()


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_opens_steps_and_fits(tab, lesson):
    timelines = lesson.timelines[::-1]  # The default comes last: it is sure to have a quiz.
    tab.open(f"{lesson.path}?timeline={timelines[0].key}")
    for timeline in timelines:
        if timeline is not timelines[0]:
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
    tab.page.wait_for_function(
        "[...document.querySelectorAll('.st-key-heading button')]"
        ".every((button) => button.getBoundingClientRect().right <= 390)"
    )

    tab.page.set_viewport_size({"width": 1366, "height": 768})
    tab.player.get_by_role("button", name="Quiz me").press("Enter")
    expect(tab.player.get_by_role("region", name="Quiz")).to_be_visible()
    expect(tab.caption).to_have_attribute("aria-live", "polite")
    assert axe.faults(tab.page) == []


@pytest.mark.parametrize(
    ("link", "drawn"),
    [
        ("", f".cover .panel >> nth={len(LESSONS) - 1}"),
        ("data?way=Draw", ".sketch .main-svg"),
        ("exercises?topic=kmeans&kind=move&seed=4", ".sheet input"),
    ],
    ids=["home", "data", "exercises"],
)
def test_the_other_pages_are_accessible(tab, link, drawn):
    tab.page.goto(f"{tab.address}/{link}")
    tab.page.wait_for_selector(drawn)
    assert axe.faults(tab.page) == []


def test_share_is_accessible(tab):
    tab.open("knn")
    tab.page.get_by_role("button", name="Share", exact=True).click()
    expect(tab.page.get_by_role("textbox", name="Link", exact=True)).not_to_have_value("")
    assert axe.faults(tab.page) == []


def test_a_random_walk_leaves_a_clean_console(tab):
    drawn = 0
    for lesson, texts in islice(walk(seed=3, changes=1), 6):
        tab.page.goto(f"{tab.address}/{lesson.path}?{urlencode(texts)}")
        tab.page.wait_for_selector("[data-player]:is([data-step], .refused)[aria-busy=false]")
        if tab.steps:
            drawn += 1
            tab.press("End", tab.steps - 1)
            tab.press("ArrowLeft", max(0, tab.steps - 2))
            tab.press("Home", 0)
        expect(tab.page.get_by_test_id("stException")).to_have_count(0)
    assert drawn > 3


def test_home_shows_each_lesson_in_order(tab):
    tab.page.goto(tab.address)
    expect(tab.page.locator(".cover .panel")).to_have_count(len(LESSONS))
    links = tab.page.locator(".st-key-gallery a")
    titles = [f"{i}. {lesson.title}" for i, lesson in enumerate(LESSONS.values(), 1)]
    expect(links).to_have_text(titles)
    links.first.click()
    tab.ready()
    assert f"/{next(iter(LESSONS))}?" in tab.page.evaluate("location.href")
