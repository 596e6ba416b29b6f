import csv
import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from benchmarks.harness import free_port, serving
from chalkstep.exercises.tasks import claim_task, read_address
from chalkstep.takeaway import worksheets
from tests.browser.tab import Tab
from tests.exercises.seeds import frame_at, kind_of

TRAP = "-1.6,-0.5;-1.4,-1.1;0.8,0.2"
MOVE = "exercises?topic=kmeans&kind=move&seed="


def give(page, response):
    """By keyboard alone, once the form is there."""
    boxes = page.locator(".sheet input")
    if boxes.first.get_attribute("type"):
        for option in response:
            page.get_by_label(option, exact=True).press("Space")
    else:
        for place, text in enumerate(response):
            boxes.nth(place).fill(text)
    boxes.first.press("Enter")


def solve(page, parts, done=0):
    for settled, part in enumerate(parts[done:], done + 1):
        give(page, part.ask.answer.rights[0])
        expect(page.locator(".sheet details")).to_have_count(settled)


def results(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as CSV").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    return {row["Seed"]: row["Result"] for row in csv.DictReader(lines)}


def test_a_slip_a_hint_the_solution_and_its_step_on_a_phone(new_tab, address):
    tab = new_tab(address, viewport={"width": 390, "height": 800})
    page, question = tab.page, kind_of("kmeans", "move").question(4)
    first, second = question.parts[:2]
    page.goto(f"{address}/{MOVE}4")
    expect(page.locator(".sheet svg .row")).to_have_count(len(question.table))
    solve(page, [first])
    expect(page.locator(".sheet input").first).to_be_focused()
    says, slip = second.ask.answer.slipped[0]
    give(page, slip)
    expect(page.locator("#news")).to_contain_text(says)
    expect(page.locator("#news")).to_contain_text(second.hint)
    give(page, ["99"] * len(slip))
    expect(page.locator(".sheet details[open] math").first).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth") <= 390

    with page.context.expect_page() as opened:
        page.locator(".sheet details[open] a").click()
    lesson = Tab(opened.value, address)
    expect(lesson.caption).to_have_text(frame_at(second.link, question.own).caption)


def test_progress_outlasts_a_reload_a_restart_another_tab_and_damage(browser):
    port, kind = free_port(), kind_of("kmeans", "move")
    with browser.new_context() as context:
        page, other = context.new_page(), context.new_page()
        context.set_default_timeout(60_000)
        with serving(port=port) as address:
            page.goto(f"{address}/{MOVE}1")
            page.get_by_role("button", name="Show the solution").click()
            expect(page.locator(".sheet details")).to_have_count(1)
            page.reload()
            expect(page.get_by_text("You have met this one before")).to_be_visible()
            solve(page, kind.question(1).parts)
            page.keyboard.press("Enter")
            expect(page.locator(".sheet h2")).to_contain_text("question 2")
            assert Tab(page, address).query["seed"] == "2"
            solve(page, kind.question(2).parts[:1])
            visit = page.locator(".sheet").get_attribute("data-visit")
        with serving(port=port):
            expect(page.locator(".sheet")).not_to_have_attribute(
                "data-visit", visit, timeout=90_000
            )
            page.evaluate("""() => ["{", "null", '{"outcome":"first"}'].forEach((text, i) =>
                localStorage.setItem(`chalkstep-progress/1/questions/kmeans/move/${7 + i}`, text))""")
            other.goto(f"{address}/exercises?view=progress")
            expect(other.locator(".total td").nth(1)).to_have_text("0 of 1")
            solve(page, kind.question(2).parts, done=1)
            expect(other.locator(".total td").nth(1)).to_have_text("1 of 2")
            assert results(other) == {
                "1": "not solved, and the answer seen",
                "2": "solved at the first try",
            }


def test_a_bad_address_a_claim_and_worksheets(tab):
    page = tab.page
    page.goto(f"{tab.address}/exercises?topic=kmeans&view=claims&claim=**none**")
    expect(page.get_by_role("alert")).to_contain_text("“**none**” does not work for claim")
    task = claim_task(read_address({"topic": "kmeans", "view": "claims"}))
    page.get_by_role("button", name=task.question.parts[0].ask.answer.text, exact=True).click()
    expect(page.locator(".verdict.right")).to_contain_text(task.question.parts[0].working[0])
    page.get_by_role("button", name="Next claim").click()
    expect(page.locator(".sheet h2")).to_contain_text("claim 2 of")
    page.go_back()
    expect(page.locator(".sheet h2")).to_contain_text("claim 1 of")
    page.get_by_text("Mix all the topics").click()
    mixed = claim_task(read_address({"topic": "kmeans", "view": "claims", "mix": "on"}))
    expect(page.locator(".sheet h2")).to_have_text(mixed.heading)

    page.goto(f"{tab.address}/exercises?topic=kmeans&view=worksheets")
    page.get_by_role("button", name="Make the worksheets").click()
    for name, content in worksheets.files("kmeans", 30, 1).items():
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        assert download.value.path().read_bytes() == content


def test_a_challenge_is_scored_live_and_kept(tab):
    page = tab.page
    page.goto(f"{tab.address}/kmeans")
    tab.ready()
    page.get_by_role("link", name="Practise this topic").click()
    expect(page.locator(".sheet h2")).to_contain_text("One round")

    tab.open("exercises?topic=kmeans&view=challenges&challenge=trap&data=moons")
    expect(tab.notices).to_have_text("This challenge does not let you change data.")
    expect(page.locator(".verdict")).to_contain_text("Not yet.")
    expect(page.get_by_role("button", name="Edit points")).to_be_hidden()
    with tab.new_run():
        page.get_by_role("textbox", name="Centres").fill(TRAP)
        page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_contain_text("Goal met.")

    page.locator(".st-key-heading").get_by_text("Progress").last.click()
    expect(tab.player).to_have_count(0)
    page.wait_for_url("**/exercises?topic=kmeans&view=progress")
    assert results(page) == {"": "met"}


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_variant_starts_a_printed_page(tab, paper):
    for content in worksheets.files("decision-tree", 3, 1).values():
        tab.page.set_content(content.decode())
        pages = PdfReader(io.BytesIO(tab.page.pdf(format=paper))).pages
        named = [set(re.findall(r"orksheet\s+(\d)", page.extract_text())) for page in pages]
        assert max(map(len, named)) == 1 and set.union(*named) == {"1", "2", "3"}
