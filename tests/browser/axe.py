"""axe-core's verdict on what we draw. Streamlit's own widgets are not ours to mend."""

import os

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS = """async () => {
    const {violations} = await axe.run(".chalkstep, .sheet, .handout", {resultTypes: ["violations"]});
    return violations
        .filter(({impact}) => ["serious", "critical"].includes(impact))
        .flatMap(({id, nodes}) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""
# Streamlit fades what a rerun may replace, and half-faded text has too little contrast.
NO_FADES = "[data-stale] { opacity: 1 !important } * { transition: none !important }"


def faults(page):
    """The serious and critical ones, in the light theme and then in the dark."""
    if not AXE.is_file():
        reason = "the accessibility check needs axe-core: run npm install"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    page.evaluate(AXE.read_text("utf-8"))
    page.add_style_tag(content=NO_FADES)
    found = []
    for theme, other in [("light", "dark"), ("dark", "light")]:
        page.emulate_media(color_scheme=theme)
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
        expect(page.locator(f".chalkstep[data-theme={other}]")).to_have_count(0)
        found += [f"{theme}: {fault}" for fault in page.evaluate(SERIOUS)]
    return found
