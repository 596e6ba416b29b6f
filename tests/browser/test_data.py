"""The Data page, and editing points on a lesson's plot."""

import io
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from chalkstep.data.own import from_keepsake

REAL = Path(__file__).parents[3] / "shared" / "real-files"


def open_data(tab, way="Upload"):
    tab.page.goto(f"{tab.address}/data?way={way}")
    says(tab, "Use it in")


def says(tab, text):
    expect(tab.page.get_by_test_id("stMain")).to_contain_text(text)


def click(tab, name):
    tab.page.get_by_role("button", name=name, exact=True).click()


def select(tab, label, option):
    tab.page.get_by_role("combobox", name=label).click()
    tab.page.get_by_role("option", name=option, exact=True).click()


def upload(tab, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    tab.page.locator("input[type=file]").set_input_files(file)


def downloaded(tab):
    expect(tab.page.get_by_test_id("stApp")).to_have_attribute(
        "data-test-script-state", "notRunning"
    )
    with tab.page.expect_download() as download:
        click(tab, "Download CSV")
    return pd.read_csv(download.value.path())


def reload_once_kept(tab, is_latest):
    """The tab can store a table some milliseconds after showing it, and a test reloads sooner."""
    for _ in range(300):
        kept = from_keepsake(
            tab.page.evaluate("JSON.parse(sessionStorage['chalkstep-table']).table")
        )
        if kept and is_latest(kept.table):
            return tab.page.reload()
        tab.page.wait_for_timeout(100)
    return pytest.fail("the tab did not keep the latest table")


def click_cell(tab, grid, left, row, times=1):
    """Streamlit paints its grids on a canvas. `left` is a share of the width."""
    tab.page.wait_for_timeout(500)
    box = grid.bounding_box()
    place = box["x"] + left * box["width"], box["y"] + 35 + 28 * (row + 0.5)
    for _ in range(times):
        tab.page.mouse.move(*place)
        tab.page.wait_for_timeout(100)
        tab.page.mouse.click(*place, delay=60)
        tab.page.wait_for_timeout(400)


def test_an_upload_is_corrected_and_a_failed_one_changes_nothing(tab):
    open_data(tab)
    text = "рост;вес;класс\n1,5;2;=да\n2,5;3;нет\n3,5;1;нет\n"
    upload(tab, "marks.csv", text.encode("cp1251"))
    says(tab, "3 rows, 3 columns")
    select(tab, "Encoding", "cp1251")
    expect(tab.page.get_by_role("combobox", name="Label")).to_have_value("класс")
    assert downloaded(tab).iloc[0].tolist() == [1.5, 2, "'=да"]
    select(tab, "Header", "None")
    says(tab, "4 rows, 3 columns")
    upload(tab, "*empty*.csv", b" \n")
    expect(tab.page.get_by_test_id("stAlert").first).to_contain_text("*empty*.csv")
    says(tab, "4 rows, 3 columns")
    click(tab, "Remove *empty*.csv")
    expect(tab.page.get_by_test_id("stMain")).not_to_contain_text("Your data is unchanged")


def test_a_sheet_is_chosen(tab):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet, rows in [(book.active, 3), (book.create_sheet("Later"), 5)]:
        for row in [["a", "b"], *([i, i * i] for i in range(rows))]:
            sheet.append(row)
    book.save(content)
    open_data(tab)
    upload(tab, "book.xlsx", content.getvalue())
    says(tab, "3 rows, 2 columns")
    select(tab, "Sheet", "Later")
    says(tab, "5 rows, 2 columns")


def test_a_pasted_table_with_no_label_is_sent_on_to_clustering(tab):
    open_data(tab, "Paste")
    tab.page.get_by_role("textbox").fill("x\ty\n0\t0\n0\t1\n\t5\n9\t9\n9\t10")
    click(tab, "Use this table")
    says(tab, "5 rows, 2 columns, 1 missing cell")
    expect(tab.page.get_by_role("combobox", name="Encoding")).to_have_count(0)
    expect(tab.page.get_by_role("button", name="k-nearest")).to_have_count(0)
    tab.page.goto(f"{tab.address}/knn?data=own")
    expect(tab.caption).to_contain_text("the table has none")
    click(tab, "k-means")
    tab.ready()
    expect(tab.player).to_contain_text("1 row was left out")


def test_a_left_out_column_is_put_back_and_a_type_is_changed(tab):
    open_data(tab)
    upload(tab, "t.csv", b"id,a,b,class\n1,5,1,p\n2,3,2,q\n3,4,7,p\n4,1,1,q\n")
    says(tab, "4 rows")
    columns = tab.page.get_by_test_id("stDataFrame").last
    expect(columns).to_contain_text("ID-like")
    click_cell(tab, columns, 0.1, 0)
    expect(columns).not_to_contain_text("ID-like")
    click_cell(tab, columns, 0.55, 2, times=2)
    tab.page.get_by_role("option", name="text").click()
    expect(columns).to_contain_text("btext")
    tab.page.goto(f"{tab.address}/knn?data=own&use=all")
    tab.ready()
    assert (tab.query["x"], tab.query["y"]) == ("id", "a")
    expect(tab.player).to_contain_text("Text became 0/1 columns (b).")


def test_typed_cells_outlive_a_reload(tab):
    open_data(tab, "Type")
    click(tab, "Start an empty table")
    grid = tab.page.get_by_test_id("stDataFrame").first
    expect(grid).not_to_contain_text("B")
    for row, cells in enumerate([["1", "2", "yes"], ["3", "4.5", "no"]], 1):
        for column, text in enumerate(cells):
            click_cell(tab, grid, 0.15 + 0.155 * column, row)
            tab.page.keyboard.press("Enter")
            tab.page.locator("#portal textarea").fill(text)
            tab.page.keyboard.press("Enter")
            tab.page.wait_for_timeout(300)
    says(tab, "2 rows, 3 columns, 0 missing")
    reload_once_kept(tab, lambda table: table.count().sum() == 6)
    says(tab, "Typed table")
    assert downloaded(tab).to_numpy().tolist() == [[1, 2, "yes"], [3, 4.5, "no"]]


def test_every_drawing_tool(tab):
    open_data(tab, "Draw")
    click(tab, "Start an empty drawing")
    says(tab, "· 0 rows")
    tab.player = tab.page.locator(".sketch")
    expect(tab.player.get_by_role("button", name="B", exact=True)).to_have_count(0)
    places = {place: tab.pixel(*place) for place in [(1, 1), (2, 8), (5, 5), (8, 2), (9, 9)]}
    for place in [(1, 1), (2, 8), (5, 5)]:
        tab.page.mouse.click(*places[place])
    says(tab, "3 rows")
    click(tab, "B")
    click(tab, "Change class")
    tab.page.mouse.click(*places[2, 8])
    click(tab, "Move")
    tab.drag(places[5, 5], places[8, 2])
    click(tab, "Erase")
    tab.page.mouse.click(*places[1, 1])
    says(tab, "2 rows")
    click(tab, "Brush")
    tab.drag(places[5, 5], places[9, 9])
    expect(tab.player.locator(".tools")).to_have_attribute("aria-busy", "false")
    assert len(downloaded(tab)) > 15
    click(tab, "Undo")
    says(tab, " 2 rows")
    assert tab.pixel(9, 9) == places[9, 9]
    reload_once_kept(tab, lambda table: len(table) == 2)
    says(tab, "My drawing")
    table = downloaded(tab)
    assert table["class"].tolist() == ["B", "A"]
    assert table[["x1", "x2"]].to_numpy().ravel() == pytest.approx([2, 8, 8, 2], abs=0.05)


def test_no_click_is_lost_while_the_page_is_being_redrawn(tab):
    open_data(tab, "Draw")
    click(tab, "Start an empty drawing")
    says(tab, "· 0 rows")
    tab.player = tab.page.locator(".sketch")
    expect(tab.player.get_by_role("button", name="B", exact=True)).to_have_count(0)
    for i in range(15):
        tab.page.mouse.click(*tab.pixel(1 + i / 2, 1 + i % 7), delay=40 * (i % 4))
    says(tab, "15 rows")


def test_a_finger_draws_and_the_page_stays_put(new_tab, address):
    tab = new_tab(address, viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    open_data(tab, "Draw")
    click(tab, "Brush")
    tab.player = tab.page.locator(".sketch")
    tab.page.evaluate("Math.random = () => 0.5")  # No scatter, which could throw one off the plot.
    start, finger = tab.pixel(0, -1), tab.page.context.new_cdp_session(tab.page)
    for kind, rise in [("Start", 0), ("Move", 30), ("Move", 60), ("Move", 85), ("End", 0)]:
        points = [] if kind == "End" else [{"x": start[0], "y": start[1] - rise}]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    says(tab, "Moons (edited)")
    says(tab, "310 rows")
    assert tab.page.get_by_test_id("stMain").evaluate("page => page.scrollTop") == 0


def test_the_model_follows_edits_on_its_own_plot(tab, new_tab):
    tab.open("knn?timeline=point&data=maximal-margin&k=1&query=1.4,1.2&step=last")
    expect(tab.caption).to_contain_text("Blue wins")
    click(tab, "Edit points")
    click(tab, "Red")
    corner = tab.pixel(4, 4)
    with tab.new_run():
        tab.page.mouse.click(*tab.pixel(1.2, 1.2))
    expect(tab.caption).to_contain_text("Red wins")
    assert (tab.query["data"], tab.query["query"]) == ("own", "1.4,1.2")
    assert tab.pixel(4, 4) == corner
    click(tab, "Move")
    tab.drag(tab.pixel(1.2, 1.2), tab.pixel(3, 3))
    expect(tab.caption).to_contain_text("Blue wins")
    expect(tab.player.locator(".tools")).to_have_attribute("aria-busy", "false")
    click(tab, "Undo")
    expect(tab.caption).to_contain_text("Red wins")

    stranger = new_tab(tab.address)
    stranger.open(tab.page.evaluate("location.pathname.slice(1) + location.search"))
    expect(stranger.notices).to_contain_text("it does not carry")
    reload_once_kept(tab, lambda table: table.iloc[-1, 0] < 2)
    tab.ready()
    expect(tab.caption).to_contain_text("Red wins")
    expect(tab.notices).to_be_empty()


def test_undoing_the_first_edit_gives_back_the_built_in_set(tab):
    tab.open("kmeans")
    click(tab, "Edit points")
    tab.page.mouse.click(*tab.pixel(0, 0))
    expect(tab.caption).to_contain_text("301 points")
    click(tab, "Undo")
    expect(tab.caption).to_contain_text("300 points")
    assert tab.query["data"] == "blobs"


@pytest.mark.skipif(not REAL.is_dir(), reason="the public tables are not in ../shared/real-files")
@pytest.mark.parametrize(
    ("file", "size", "lesson"),
    [
        ("titanic.csv", "891 rows, 12 columns, 866 missing", "k-nearest neighbours"),
        ("Raisin_Dataset.xlsx", "900 rows, 8 columns", "k-nearest neighbours"),
        ("Mall_Customers.csv", "200 rows, 5 columns", "k-means"),
    ],
)
def test_a_real_file_goes_from_upload_to_a_last_step(tab, file, size, lesson):
    open_data(tab)
    upload(tab, file, (REAL / file).read_bytes())
    says(tab, size)
    click(tab, lesson)
    tab.ready()
    tab.press("End", tab.steps - 1)
    assert tab.query["data"] == "own"


def test_a_tap_names_a_point_for_a_moment(new_tab, address):
    tab = new_tab(address, viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    tab.open("knn?data=maximal-margin")
    tab.page.touchscreen.tap(*tab.pixel(2, 2))
    tip = tab.player.locator(".tip").first
    expect(tip).to_contain_text("Row 2")
    expect(tip).to_be_hidden()
