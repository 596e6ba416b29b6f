"""Reading back a number that a page wrote."""


def number(text):
    return float(text.replace("−", "-").replace(",", ""))
