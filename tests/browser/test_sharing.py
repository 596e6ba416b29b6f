"""Share, and what a student finds at the other end."""

import io
from pathlib import Path

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import serving
from benchmarks.load.tables import link_with_table
from chalkstep.sharing import open_link

SAMPLE = Path(__file__).parents[1] / "sharing" / "version-1" / "kmeans.chalkstep"
NOTE = "Which <b>point</b> *moves*? $1 & 50%"


def button(tab, name):
    return tab.page.get_by_role("button", name=name, exact=True)


def share(tab):
    """The dialog's link field."""
    button(tab, "Share").click()
    field = tab.page.get_by_role("textbox", name="Link", exact=True)
    expect(field).not_to_have_value("")
    return field


def holds(field, text):
    field.page.wait_for_function(
        "([field, text]) => field.value.includes(text)", arg=[field.element_handle(), text]
    )
    return field.input_value()


def frame(tab):
    """All its words and numbers."""
    return [tab.caption.text_content(), *tab.player.locator("table, math").all_text_contents()]


def test_a_link_with_drawn_data_outlives_the_browser_and_the_server(new_tab):
    with serving() as address:
        teacher = new_tab(address)
        teacher.open("kmeans?data=six-to-cluster&k=2&step=0")
        button(teacher, "Edit points").click()
        expect(teacher.player.locator(".tools")).to_be_visible()
        with teacher.new_run():
            teacher.player.locator(".canvas").first.click()
        teacher.press("ArrowRight", 1)
        teacher.press("ArrowRight", 2)
        seen = frame(teacher)
        field = share(teacher)
        teacher.page.get_by_label("Your note").fill(NOTE)
        link = holds(field, "note=")
        expect(teacher.page.get_by_role("dialog")).to_contain_text("this machine only")
        teacher.page.close()
    assert len(open_link(link).own.table) == 7

    with serving(port=int(address.rpartition(":")[2])):
        student = new_tab(address)
        student.open(link.removeprefix(f"{address}/"))
        for _ in range(2):
            student.at_step(2)
            assert frame(student) == seen
            expect(student.player.get_by_role("note")).to_have_text(NOTE)
            expect(student.notices).to_be_empty()
            student.page.reload()
            student.ready()
        student.page.close()


def test_an_upload_goes_only_when_ticked_and_a_link_sets_it_aside(tab):
    tab.open("kmeans?k=2&step=0")
    with tab.new_run():
        tab.upload("mine.csv", "a,b\n0,0\n0,1\n9,9\n9,10\n")
    field = share(tab)
    link = field.input_value()
    assert open_link(link).own is None
    picture = tab.page.get_by_role("img", name="QR code")
    picture.evaluate("image => image.decode()")
    code = picture.screenshot(animations="disabled")
    assert zxingcpp.read_barcode(Image.open(io.BytesIO(code))).text == link
    tab.page.get_by_text("Include my table").click()
    assert open_link(holds(field, "table=")).own.table["b"].tolist() == [0, 1, 9, 10]
    assert "table" not in tab.query

    tab.open(SAMPLE.with_name("link.txt").read_text("utf-8").strip().rpartition("/")[2])
    expect(tab.notices).to_contain_text("“mine.csv”, is set aside")
    button(tab, "Stop presenting").click()
    back = tab.page.get_by_role("button", name="Back to mine.csv")
    expect(back).to_be_visible()
    expect(tab.page.get_by_text("Clusters k")).to_have_count(0)
    expect(button(tab, "Code")).to_be_hidden()
    with tab.new_run():
        back.click()
    assert (tab.query["x"], "table" in tab.query) == ("a", False)


def test_a_new_tab_keeps_a_links_table_without_asking_the_server_twice(tab):
    tab.open(link_with_table("kmeans?data=own&k=2", 30))
    assert len(tab.sent) == 1
    tab.page.wait_for_function("JSON.parse(sessionStorage['chalkstep-table']).table")
    seen = frame(tab)
    tab.open("kmeans?data=own&k=2")
    assert frame(tab) == seen


def test_a_links_table_is_kept_whichever_keeper_the_browser_calls_last(tab):
    the_empty_one_last = """
        import { keeper as real } from "./keeper.js?real";
        const [empty, full] = [Promise.withResolvers(), Promise.withResolvers()];
        window.bothCalled = empty.promise;
        export async function keeper(component) {
            if (component.data.kept.table) return full.resolve(real(component));
            await full.promise;
            empty.resolve(real(component));
        }
    """
    tab.page.route(
        "**/keeper.js",
        lambda route: route.fulfill(body=the_empty_one_last, content_type="text/javascript"),
    )
    tab.open(link_with_table("kmeans?data=own&k=2", 30))
    assert tab.page.evaluate(
        "bothCalled.then(() => JSON.parse(sessionStorage['chalkstep-table']).table)"
    )


def test_a_lesson_file_opens_from_home_and_fills_a_slides_frame(new_tab, address):
    tab = new_tab(address, viewport={"width": 800, "height": 500})
    tab.page.goto(f"{address}/")
    tab.page.get_by_role("button", name="Open a lesson file").click()
    tab.page.locator("input[type=file]").set_input_files(SAMPLE)
    tab.ready()
    tab.at_step(3)
    expect(tab.player.get_by_role("note")).to_contain_text("Why 2? <b>*Think*</b>")
    expect(tab.page.get_by_test_id("stHeader")).to_be_hidden()
    assert tab.player.bounding_box() == {"x": 0, "y": 0, "width": 800, "height": 500}
