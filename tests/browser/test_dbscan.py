from playwright.sync_api import expect


def test_a_swept_eps_can_be_stepped_through(tab):
    tab.open("dbscan?timeline=eps&step=9")
    eps = tab.caption.inner_text().split()[3]
    with tab.new_run():
        tab.page.get_by_role("button", name="Step through this").click()
    assert (tab.query["timeline"], tab.query["eps"]) == ("steps", eps)
    expect(tab.caption).to_contain_text(f"within {eps},")
