from playwright.sync_api import expect

FOUR = "gmm?timeline=curves&data=two-pairs&init=placed&centres=1;4&point=2"


def test_a_click_picks_the_point_and_a_drag_moves_a_start(tab):
    tab.open(FOUR + "&step=1")
    expect(tab.caption).to_contain_text("Row 2 goes 73.1% to component 1")
    with tab.new_run():
        tab.page.mouse.click(*tab.pixel(5.9, 0.1))
    expect(tab.caption).to_contain_text("Row 4 goes")
    tab.drag(tab.pixel(4, 0), tab.pixel(3, 0))
    tab.page.wait_for_function(r"/centres=1%3B(3|3.0\d|2.9\d)&/.test(location.search)")
    tab.at_step(0)
