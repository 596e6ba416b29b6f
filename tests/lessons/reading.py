"""Reading back a number that a page wrote."""

from tests.lessons.frames import number


def number(text):
    return float(text.replace("−", "-").replace(",", ""))
