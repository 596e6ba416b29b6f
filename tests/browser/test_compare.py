from playwright.sync_api import expect


def test_a_button_leads_to_where_two_runs_part(tab):
    tab.open("compare?timeline=trees&step=0")
    expect(tab.caption).to_contain_text("Together so far")
    tab.page.get_by_role("button", name="Go to where they part").click()
    expect(tab.caption).to_contain_text("They part here")
