"""Turning the three-dimensional view."""


def picture(tab):
    tab.page.wait_for_timeout(500)  # For the glide to end.
    return tab.player.locator(".Scene canvas:visible").evaluate("canvas => canvas.toDataURL()")


def test_the_scene_turns_with_no_server_and_keeps_its_angle(tab):
    tab.open("kernel-trick?step=2")
    first = picture(tab)
    tab.sent.clear()
    tab.drag((600, 400), (700, 450))
    turned = picture(tab)
    tab.press("ArrowLeft", 1)
    tab.press("ArrowRight", 2)
    assert first != turned == picture(tab)
    assert tab.sent == []


def test_a_finger_turns_it(tab):
    tab.open("kernel-trick?step=2")
    first, device = picture(tab), tab.page.context.new_cdp_session(tab.page)
    for kind, xs in [("Start", [600]), ("Move", [640]), ("Move", [700]), ("End", [])]:
        fingers = [{"x": x, "y": 400} for x in xs]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    assert picture(tab) != first
