"""Exported pages, pictures of a frame, and the app opened to the local network."""

import io
import sys
import xml.etree.ElementTree as ET
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import serving
from chalkstep.data.own import OwnTable
from chalkstep.lessons import all_lessons
from chalkstep.network import own_addresses
from chalkstep.sharing import Moment, open_link
from chalkstep.takeaway.page import write_page

ODD = "</script><!--<img src=x>&amp;"
SVG = "{http://www.w3.org/2000/svg}"
# Serves, unless anything in the process looks up a name or connects to another machine.
WATCHED = """
import os, sys
def watch(event, details):
    if event in ("socket.connect", "socket.sendto"):
        host = details[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = details[0]
    else:
        return
    if host not in ("127.0.0.1", "0.0.0.0", "::", "localhost"):
        print("Outside:", event, host, file=sys.stderr, flush=True)
        os._exit(1)
sys.addaudithook(watch)
from chalkstep.cli import main
main()
"""


@pytest.fixture
def exported(new_tab, tmp_path):
    def open_page(moment, query="", **options):
        (tmp_path / "lesson.html").write_bytes(write_page(moment))
        tab = new_tab(f"{tmp_path.as_uri()}/lesson.html", offline=True, **options)
        tab.page.goto(tab.address + query)
        tab.ready()
        return tab

    return open_page


def saved(tab, name):
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name=name).click()
    return download.value.path().read_bytes()


def test_an_export_plays_from_disk_and_keeps_text_as_text(exported):
    table = pd.DataFrame({"a": [1.0, 2, 7, 8], ODD: [1.0, 3, 2, 4], "y": [ODD, ODD, "b", "b"]})
    texts = {"data": "own", "step": "1", "timeline": "point"}
    tab = exported(Moment(all_lessons()["knn"], texts, OwnTable("Mine", table), note=ODD))
    tab.at_step(1)
    expect(tab.page.get_by_role("note")).to_have_text(ODD)
    expect(tab.player.locator(".legend").first).to_contain_text(ODD)
    tab.press("ArrowLeft", 0)
    tab.page.reload()
    tab.at_step(0)
    expect(tab.player).to_have_attribute("data-theme", "light")
    tab.page.emulate_media(color_scheme="dark")
    expect(tab.player).to_have_attribute("data-theme", "dark")

    tab.page.get_by_role("button", name="Save frame").click()
    assert ODD in ET.fromstring(saved(tab, "as SVG")).itertext()

    expect(tab.page.locator("h1")).to_be_visible()
    tab.page.goto(f"{tab.address}?present=on&step=999")
    tab.at_step(1)
    expect(tab.notices).to_contain_text("“999” does not work for step")
    expect(tab.page.locator("h1")).to_be_hidden()
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator("h1")).to_be_visible()


def test_a_saved_picture_is_the_frame_on_the_screen(exported):
    moment = open_link("decision-tree?n=100")
    tab = exported(moment, "?step=last", color_scheme="dark", reduced_motion="reduce")
    tab.page.get_by_role("button", name="Save frame").click()
    stage, top = tab.player.locator(".stage").bounding_box(), tab.caption.bounding_box()["y"]
    clip = stage | {"y": top, "height": stage["y"] + stage["height"] - top}
    screen = Image.open(io.BytesIO(tab.page.screenshot(clip=clip)))

    svg = ET.fromstring(saved(tab, "as SVG"))
    assert not {f"{SVG}foreignObject", f"{SVG}style"} & {node.tag for node in svg.iter()}
    assert len(svg.findall(f".//{SVG}path")) > 100
    words = " ".join("".join(text.itertext()) for text in svg.iter(f"{SVG}text"))
    cells = tab.player.locator("th, td, mn, .Diagram text").all_text_contents()
    assert all(text.strip() in words for text in [tab.caption.text_content(), *cells])

    png = Image.open(io.BytesIO(saved(tab, "as PNG")))
    assert png.size == (2 * int(svg.get("width")), 2 * int(svg.get("height")))
    inside = png.crop((24, 24, png.width - 24, png.height - 24))
    coarse = [
        np.asarray(i.convert("RGB").resize((64, 32), Image.BOX), int) for i in (screen, inside)
    ]
    differing = np.abs(coarse[0] - coarse[1]).max(axis=2) > 20
    assert differing.mean() < 0.02  # The diagram's buttons are left out.


def test_a_scrolled_table_is_saved_with_its_heading(exported):
    tab = exported(open_link("knn?timeline=point&n=100"))
    tab.page.evaluate("new Promise(requestAnimationFrame)")  # By then it has scrolled itself.
    tab.player.locator("tr").last.scroll_into_view_if_needed()
    tab.page.get_by_role("button", name="Save frame").click()
    words = list(ET.fromstring(saved(tab, "as SVG")).itertext())
    assert "Distance" in words and 0 < words.count("A") + words.count("B") < 40


@pytest.mark.skipif(not own_addresses(), reason="this machine is on no network")
def test_share_serves_the_network_and_asks_no_one_else(new_tab):
    with serving([sys.executable, "-c", WATCHED, "--share", "--no-browser", "--port"]) as local:
        tab = new_tab(f"http://{own_addresses()[0]}:{urlsplit(local).port}")
        tab.open("kmeans?step=3")
        tab.at_step(3)
        tab.page.goto(f"{tab.address}/data")
        tab.upload("fruit.csv", "a,b,kind\n1,2,fig\n3,4,plum\n5,7,fig\n")
        expect(tab.page.get_by_text("3 rows").first).to_be_visible()
        tab.page.goto("about:blank")
