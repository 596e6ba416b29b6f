"""Clicking the loss contours."""

import pytest
from playwright.sync_api import expect


def test_a_click_on_the_contours_sets_the_start(tab):
    tab.open("logistic-regression?data=hours-studied&step=4")
    with tab.new_run():
        tab.page.mouse.click(*tab.pixel(2, -6, figure=1))
    tab.at_step(0)
    expect(tab.caption).to_contain_text("The weights start at")
    start = [float(weight) for weight in tab.query["start"].split(",")]
    assert start == pytest.approx([2, -6], abs=0.15)
