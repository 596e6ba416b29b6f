"""Picking a vote, and opening the tree that cast it."""

from playwright.sync_api import expect


def test_a_vote_leads_to_its_tree(tab):
    tab.open("random-forest?timeline=votes&trees=8")
    tab.page.mouse.click(*tab.pixel(2, -1, figure=1))
    expect(tab.caption).to_contain_text("Tree 7 votes")
    with tab.new_run():
        tab.player.get_by_role("button", name="Open tree 7").click()
    expect(tab.caption).to_contain_text("Tree 7, node 1,")
    assert (tab.query["timeline"], tab.query["tree"]) == ("tree", "7")
