"""What is opened can be seen, on a phone, a laptop and a slide."""

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
FULL_HD = {"viewport": {"width": 1920, "height": 1080}}
NO_TABLE_SCROLLS = """side => [...document.querySelectorAll(".Table > .body")]
    .every(box => box[`scroll${side}`] <= box[`client${side}`] + 1)"""


@pytest.mark.parametrize(("name", "bar"), [("Quiz me", ".quiz"), ("Edit points", ".tools")])
def test_a_phone_scrolls_to_what_a_button_opens(new_tab, address, name, bar):
    tab = new_tab(address, **PHONE)
    tab.open("kmeans?step=1")
    tab.player.locator(".foot").scroll_into_view_if_needed()
    tab.player.get_by_role("button", name=name).tap()
    expect(tab.player.locator(bar)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("link", ["logistic-regression?step=3", "compare?step=last"])
def test_a_phone_shows_every_column_of_a_wide_table(new_tab, address, link):
    tab = new_tab(address, **PHONE)
    tab.open(link)
    tab.page.wait_for_function(NO_TABLE_SCROLLS, arg="Width")


@pytest.mark.parametrize(("query", "screen"), [("", {}), ("&present=on", FULL_HD)])
def test_the_code_and_the_tools_leave_room_for_the_table(new_tab, address, query, screen):
    tab = new_tab(address, **screen)
    tab.open("random-forest?step=3" + query)
    for name in ("Code", "Edit points"):
        tab.player.get_by_role("button", name=name).click()
    tab.page.wait_for_function(NO_TABLE_SCROLLS, arg="Height")
    expect(tab.player.locator(".next")).to_be_in_viewport(ratio=0.99)
    expect(tab.player.locator(".code")).to_be_in_viewport(ratio=0.5)
