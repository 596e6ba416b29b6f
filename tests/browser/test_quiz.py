"""Quiz me: a question before the step, marked by Python, and then the step."""

from playwright.sync_api import expect

from chalkstep.lessons.kmeans import LESSON
from chalkstep.sharing import open_link
from chalkstep.takeaway.page import write_page
from tests.browser.tab import Tab
from tests.lessons.frames import frames_of


def asks():
    return [frame.ask for frame in frames_of(LESSON)]


def test_typing_clicking_and_choosing(tab):
    _, chance, likeliest, nearest, mean, *_ = asks()
    tab.open("kmeans")
    tab.page.get_by_role("button", name="Quiz me").click()
    quiz = tab.player.get_by_role("region", name="Quiz")
    expect(quiz).to_contain_text(chance.prompt)
    expect(tab.player).not_to_contain_text(chance.answer.text)
    expect(tab.player.get_by_role("button", name="Next: Show me")).to_be_visible()

    quiz.get_by_role("textbox").press_sequentially("no idea\n")
    expect(quiz).to_contain_text("Type one number")
    tab.at_step(0)
    quiz.get_by_role("textbox").fill(chance.answer.text.replace(".", ","))
    quiz.get_by_role("button", name="Check").click()
    expect(quiz).to_contain_text("✓ Right")
    tab.at_step(1)

    tab.press("PageDown", 1)
    expect(quiz).to_contain_text(likeliest.prompt)
    [points] = [t for t in frames_of(LESSON)[1].view.panels[0].traces if len(t["x"]) == 300]
    i = list(points["customdata"]).index(likeliest.answer.right[0])
    tab.page.mouse.click(*tab.pixel(float(points["x"][i]), float(points["y"][i])))
    expect(quiz).to_contain_text("2 of 2 right")
    tab.at_step(2)

    tab.press("ArrowRight", 2)
    options = nearest.answer.options
    wrong = next(i for i, option in enumerate(options) if option not in nearest.answer.right)
    tab.page.mouse.click(*tab.pixel(*map(float, nearest.answer.places[wrong])))
    expect(quiz).to_contain_text(f"Not quite. You said {options[wrong]}.")
    expect(quiz).to_contain_text("2 of 3 right")
    tab.at_step(3)

    # A teacher asks the room, and goes on with the clicker.
    tab.press("PageDown", 3)
    tab.press("PageDown", 4)
    expect(quiz).to_contain_text(f"Answer: {mean.answer.text}")
    assert tab.query["quiz"] == "on"


def test_an_exported_quiz_shows_the_answer_unmarked(browser, tmp_path):
    (tmp_path / "quiz.html").write_bytes(write_page(open_link("kmeans?step=2&quiz=on")))
    with browser.new_context() as context:
        tab = Tab(context.new_page(), tmp_path.as_uri())
        tab.open("quiz.html")
        tab.player.get_by_role("button", name="centre 1").click()
        expect(tab.player).to_contain_text(f"You said centre 1. Answer: {asks()[3].answer.text}.")
        tab.player.get_by_role("button", name="Play").click()
        expect(tab.player).to_contain_text(asks()[4].prompt)
        tab.at_step(3)
        assert not tab.problems
