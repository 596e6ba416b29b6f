"""A teacher begins each class of docs/teaching.md. tests/lessons opens all of its links."""

from playwright.sync_api import expect

from tests.lessons.teaching import CLASSES


def test_each_class_opens_without_complaint(tab):
    for first, *_ in CLASSES:
        tab.open(first.links[0])
        assert tab.steps > 1
        expect(tab.notices).to_be_empty()
