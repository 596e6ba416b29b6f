"""Changing a node's counts, and picking a threshold, in the player."""

from playwright.sync_api import expect


def test_adding_a_row_to_the_node(tab):
    tab.open("entropy")
    with tab.new_run():
        tab.player.get_by_role("button", name="+ A").click()
    expect(tab.caption).to_contain_text("A node of 8 A and 3 B")


def test_a_click_on_the_gain_curve_moves_the_threshold(tab):
    tab.open("entropy?timeline=threshold&data=loan-default&measure=gini")
    tab.page.mouse.click(*tab.pixel(72.5, 0.045, figure=1))
    expect(tab.caption).to_contain_text("AnnualIncome ≤ 72.5")
