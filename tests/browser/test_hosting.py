"""Two copies behind nginx, under a sub-path, as docs/hosting.md sets them up."""

import os
from urllib.request import ProxyHandler, build_opener

import orjson
import pytest
from playwright.sync_api import expect

from benchmarks.load.hall import PROBED
from benchmarks.load.proxy import NGINX, behind_nginx
from tests.browser.tab import Tab
from tests.browser.test_sharing import button, frame, share

TABLE = "a,b\n1,2\n2,1\n8,9\n9,8\n5,5\n"


def copy_serving(tab):
    return tab.page.request.get(f"{tab.address}/probe").json()["port"]


@pytest.fixture
def site(browser):
    if not NGINX:
        reason = "this test needs nginx"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with behind_nginx(PROBED) as running:
        yield running


def test_links_uploads_downloads_and_the_loss_of_a_copy(site, new_tab, tmp_path):
    stranger = build_opener(ProxyHandler({}))
    answers = [orjson.loads(stranger.open(f"{site.address}/probe").read()) for _ in range(60)]
    assert {answer["port"] for answer in answers} == set(site.copies)
    assert stranger.open(site.address).url == f"{site.address}/"

    teacher = new_tab(site.address)
    teacher.open("kmeans?k=2&step=2")
    teacher.at_step(2)
    assert len({copy_serving(teacher) for _ in range(20)}) == 1
    link = share(teacher).input_value()
    assert link.startswith(f"{site.address}/kmeans?")
    with teacher.page.expect_download() as download:
        teacher.page.get_by_role("button", name="Python script").click()
    assert "KMeans" in download.value.path().read_text("utf-8")

    student = new_tab(site.address)
    student.open(link.removeprefix(f"{site.address}/"))
    assert frame(student) == frame(teacher)
    teacher.page.close()
    largest = tmp_path / "largest.csv"
    rows = "".join(f"{i},{i % 7},{'x' * 20_000}\n" for i in range(2498))
    largest.write_text(f"a,b,remark\n{rows}")
    assert 49.9e6 < largest.stat().st_size < 50e6
    with student.new_run():
        student.page.locator("input[type=file]").set_input_files(largest)
    expect(student.page.get_by_test_id("stSidebar")).to_contain_text("2,498 rows")
    student.page.close()

    reader = new_tab(site.address)
    reader.open("kmeans?k=2")
    reader.page.get_by_role("link", name="Practise this topic").click()
    reader.page.wait_for_url(f"{site.address}/exercises?*")
    button(reader, "Show the solution").click()
    with reader.page.context.expect_page() as opened:
        reader.page.locator(".sheet details[open] a").first.click()
    Tab(opened.value, site.address).ready()
    assert opened.value.url.startswith(f"{site.address}/kmeans?")
    opened.value.close()

    reader.open("kmeans?k=2")
    with reader.new_run():
        reader.upload("five.csv", TABLE)
    reader.page.wait_for_function("sessionStorage['chalkstep-table']?.includes('five.csv')")
    reader.press("Home", 0)
    assert reader.problems == []
    lost, run = copy_serving(reader), reader.player.get_attribute("data-run")
    site.copies[lost].close()
    reader.press("PageDown", 1)
    seen = frame(reader)
    # The other copy gives the table a new id, and so the run.
    expect(reader.player).not_to_have_attribute("data-run", run, timeout=90_000)
    reader.ready()
    reader.at_step(1)
    assert frame(reader) == seen
    assert copy_serving(reader) != lost
    with reader.new_run():
        reader.upload("six.csv", TABLE + "4,4\n")
    expect(reader.page.get_by_test_id("stSidebar")).to_contain_text("6 rows")
    reader.page.close()
    reader.problems.clear()  # The browser logs the broken connection.
