"""Dragging rows, and the ends of a line."""

from playwright.sync_api import expect


def test_only_a_dragged_support_vector_moves_the_line(tab):
    tab.open("svm?data=maximal-margin&margin=hard")
    tab.drag(tab.pixel(1, 4), tab.pixel(1, 3))
    expect(tab.caption).to_contain_text("Your move changed nothing")
    tab.drag(tab.pixel(2, 2), tab.pixel(2, 2.6))
    expect(tab.caption).to_contain_text("before your move")
    expect(tab.player).to_contain_text("You have moved 2 rows")
    tab.player.get_by_role("button", name="Put the points back").click()
    expect(tab.caption).not_to_contain_text("move.")


def test_dragging_an_end_of_your_line_measures_it_again(tab):
    tab.open("svm?timeline=line&line=1,1;3.5,3&step=1")
    expect(tab.caption).to_contain_text("Your margin reaches")
    tab.drag(tab.pixel(1, 1), tab.pixel(1, 3))
    expect(tab.caption).to_contain_text("it has no margin")
