"""Each way of writing a small table gives the same table, and says what was done."""

import numpy as np
import pandas as pd
import pytest

from chalkstep.data import read_table
from chalkstep.data.reading import Options, TableError, read_bytes

HEAD, BODY = "size,price,kind\n", "1,1250.5,café\n2,-0.25,thé\n3,12000.75,café\n4,7.0,thé\n"
CLEAN = HEAD + BODY
TABLE = pd.DataFrame(
    {"size": [1, 2, 3, 4], "price": [1250.5, -0.25, 12000.75, 7], "kind": ["café", "thé"] * 2}
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
WORDS = "sunny,hot,no\nsunny,mild,no\nrain,hot,yes\nrain,mild,yes\n"


def read(content, name="table.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    return read_bytes(content, name, Options(**options))


def values(content, **options):
    table = read(content, **options).table
    return table.astype(object).where(table.notna(), None).to_dict("list")


def says(reading, words):
    return any(words in note for note in reading.notes)


QUIET_FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "full-width numbers": CLEAN.translate(
        str.maketrans("0123456789.-", "０１２３４５６７８９．－")
    ),
    "one full-width number": CLEAN.replace("7.0", "７.０"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "runs of spaces": "  " + CLEAN.replace(",", "   ").replace("\n", " \n "),
    "all quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", "\xa0\n"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "bare separators below": CLEAN + ",,\n,,\n\n",
    "decimal commas": EUROPEAN,
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "quoted decimal commas": HEAD
    + '1,"1250,5",café\n2,"-0,25",thé\n3,"12000,75",café\n4,"7,0",thé',
    "thousands commas": CLEAN.replace("1250.5", '"1,250.5"').replace("12000.75", '"12,000.75"'),
    "thousands points": EUROPEAN.replace("1250", "1.250").replace("12000", "12.000"),
    "thousands spaces": EUROPEAN.replace("1250", "1 250").replace("12000", "12\u202f000"),
    "exponents and signs": CLEAN.replace("1250.5", "+1.2505E+03").replace("-", "−"),
    "NumPy's header": "# " + CLEAN,
    "NumPy's header and spaces": "# " + CLEAN.replace(",", " "),
    "separate accents": CLEAN.replace("é", "e\u0301"),
}
NOTED_FORMS = {
    "sep line": ("sep=;\n" + EUROPEAN, "Line 1 was left out"),
    "Windows-1252": (CLEAN.encode("cp1252"), "Windows-1252"),
    "title": ("Sales in May\n\n" + CLEAN, "Line 1 was left out"),
    "padded title": ("Sales,,\n,,\n" + CLEAN, "Line 1 was left out"),
    "export details": ("Exported,today\nRows,4\n\n" + CLEAN, "Lines 1 and 2 were left out"),
    "comments": ("# one, two, three\n% four\n" + CLEAN, "Lines 1 and 2 were left out"),
    "many comments": ("# one, two\n" * 30 + CLEAN, "Lines 1, 2, 3, 4, 5 and 25 more were left out"),
    "titles over spaces": (
        "My data\nMay\nBy me\nFrom, there\n\n" + CLEAN.replace(",", " "),
        "1, 2, 3 and 4",
    ),
    "a rule": ((HEAD + "---,---:,---\n" + BODY).replace(",", " | "), "Line 2 was left out (a rule"),
    "no units": (HEAD + "-,-,\n" + BODY, "Line 2 was left out (units)"),
    "one unit": (HEAD + "AU,AU,\n" + BODY, "Line 2 was left out (units)"),
    "code fence": ("```csv\n" + CLEAN + "```\n", "Line 7 was left out"),
    "group names": ("measures,,class\n" + CLEAN, "Line 1 was left out"),
    "units": (HEAD + "cm,EUR,\n" + BODY, "Line 2 was left out (units)"),
    "types": (HEAD + "int,float,string\n" + BODY, "Line 2 was left out"),
    "repeated header": (CLEAN.replace("3,", HEAD + "3,"), "Line 4 was left out"),
    "second title": (CLEAN.replace("3,", "June,,\n" + HEAD + "3,"), "Line 4 was left out (a title"),
    "empty rows": (CLEAN.replace("3,", "\n,,\n3,"), "Lines 4 and 5 were left out"),
    "trailing separators": (CLEAN.replace("\n", ",\n"), "no name and no values"),
    "trailing in the header": (HEAD.replace("\n", ",\n") + BODY, "no name and no values"),
    "trailing in the rows": (HEAD + BODY.replace("\n", ",\n"), "no name and no values"),
    "totals": (CLEAN + "Total,13258,\n", "Line 6 was left out (totals)"),
    "a short row": (CLEAN + "5,6\n", "Line 6 has 2 values, but the table has 3 columns"),
    "a long row": (CLEAN + "5,6,7,thé\n", "Line 6 has 4 values, but the table has 3 columns"),
    "money": (HEAD + BODY.replace(",1", ",$1").replace("-0", "-$0"), "without its $"),
    "spellings": (CLEAN.replace("75,café", "75,CAFÉ "), "Read “CAFÉ” as “café”"),
}


@pytest.mark.parametrize("form", QUIET_FORMS)
def test_a_dialect_changes_nothing(form):
    reading = read(QUIET_FORMS[form])
    pd.testing.assert_frame_equal(reading.table, TABLE)
    assert reading.notes == []


@pytest.mark.parametrize("form", NOTED_FORMS)
def test_what_surrounds_a_table_is_dropped_with_a_note(form):
    content, note = NOTED_FORMS[form]
    reading = read(content)
    pd.testing.assert_frame_equal(reading.table, TABLE)
    assert says(reading, note)


@pytest.mark.parametrize("form", [*QUIET_FORMS, *NOTED_FORMS])
def test_giving_back_what_was_understood_changes_nothing(form):
    content = QUIET_FORMS.get(form) or NOTED_FORMS[form][0]
    first = read(content)
    choices = {key: getattr(first, key) for key in ("encoding", "separator", "decimal", "header")}
    pd.testing.assert_frame_equal(read(content, **choices).table, TABLE)


@pytest.mark.parametrize(
    ("content", "header", "rows"),
    [
        (BODY, None, 4),
        ("Sales\n" + BODY, None, 4),
        ("Sales,,\n" + BODY, None, 4),
        (WORDS, None, 4),
        ("sky,heat,play\n" + WORDS, 1, 4),
        ("Weather,,\nsky,heat,play\n" + WORDS, 2, 4),
        ("name,town\nAda,York\nBo,Bath\n", 1, 2),
        ("1,2,A\n", None, 1),
        ("x,y\n1,2\n", 1, 1),
        ("1,,\n2,3,4\n5,6,7\n", None, 3),
        ("?,2,a\n2,3,b\n5,6,a\n", None, 3),
        ("0,1,2\n5.1,3.5,1.4\n4.9,3.0,1.4\n", 1, 2),
        ("0,1,2\n3,1,0\n1,1,2\n", None, 3),
        ("land,2019,2020\nPeru,5,6\nChad,7,8\n", 1, 2),
        ("#,name,hp\n1,a,45\n2,b,60\n", 1, 2),
        ("x,y\nc,d\nd,c\nc,c\n", 1, 3),
    ],
)
def test_finding_the_header(content, header, rows):
    reading = read(content)
    assert (reading.header, len(reading.table)) == (header, rows)
    assert header or says(reading, "looks like data")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("town\nNew York\nSan José\nParis\n", {"town": ["New York", "San José", "Paris"]}),
        ("a b,c d\nw x,y z\n", {"a b": ["w x"], "c d": ["y z"]}),
        ("a;b\nx, y;1\nz, w;2\n", {"a": ["x, y", "z, w"], "b": [1, 2]}),
        ('a,b\n"x, ""y""",1\n"two\nlines",2\n', {"a": ['x, "y"', "two\nlines"], "b": [1, 2]}),
        ('"","x"\n"1",5\n"2",6\n', {"column 1": [1, 2], "x": [5, 6]}),
        ('"x" "y"\n"1" 5 7\n"2" 6 8\n', {"column 1": [1, 2], "x": [5, 6], "y": [7, 8]}),
        ("a,a,a (2)\n1,2,3\n", {"a": [1], "a (3)": [2], "a (2)": [3]}),
        ("a,b\nTRUE,None\nFALSE,some\n", {"a": ["TRUE", "FALSE"], "b": ["None", "some"]}),
        ("a,b\n1,+\n-,-\n3,none\n", {"a": [1, None, 3], "b": ["+", "-", "none"]}),
        ("a,b\n1,x\ninf,y\n1e999,z\n", {"a": [1, None, None], "b": ["x", "y", "z"]}),
        ("a,b\n1,\n2,\n", {"a": [1, 2], "b": [None, None]}),
        ("a\tb\n1\t2\n\t3\n", {"a": [1, None], "b": [2, 3]}),
        ("n,x\n9007199254740993,1\n5,2\n", {"n": [9007199254740993, 5], "x": [1, 2]}),
        ("a,b\n1,2\nTotal,9\n", {"a": ["1", "Total"], "b": [2, 9]}),
        ("a,b\n$1,x\n€2,y\n", {"a": ["$1", "€2"], "b": ["x", "y"]}),
        ("a,b\n#f00,1\n#0f0,2\n", {"a": ["#f00", "#0f0"], "b": [1, 2]}),
        ("# of rooms,b\n1,2\n", {"# of rooms": [1], "b": [2]}),
        ("a,b\n'x',1\n'y',2\n", {"a": ["'x'", "'y'"], "b": [1, 2]}),
    ],
)
def test_values(content, expected):
    assert values(content) == expected


def test_names_and_labels_stay_as_typed():
    labels = ["<=50K", "R&D", "$5-$9", "*a*", '7"']
    content = 'size 6",y\n' + "".join(f"{i},{label}\n" for i, label in enumerate(labels))
    assert values(content) == {'size 6"': [0, 1, 2, 3, 4], "y": labels}


@pytest.mark.parametrize("gap", ["?", "NA", "", " ", "NaN", "n/a", "#N/A", "#DIV/0!", "#VALUE!"])
def test_missing_cells(gap):
    reading = read(f"x,y,z\n{gap},a,1\n2,{gap},2\n3,b,3\n")
    expected = pd.DataFrame({"x": [np.nan, 2, 3], "y": ["a", None, "b"], "z": [1, 2, 3]})
    pd.testing.assert_frame_equal(reading.table, expected)
    assert says(reading, f"Read as missing: “{gap}”") == bool(gap.strip())


def test_the_commonest_spelling_wins_unless_the_column_is_set_to_text():
    content = "x,y\n1,Yes\n2,yes\n3,yes \n4,no\n"
    assert values(content)["y"] == ["yes", "yes", "yes", "no"]
    assert values(content, types=(("y", "text"),))["y"] == ["Yes", "yes", "yes", "no"]


@pytest.mark.parametrize("line", [2, 3])
def test_a_word_among_numbers_is_named_and_can_be_made_a_gap(line):
    rows = ["x,y", "1,a", "2,b", "3,a", "4,b"]
    rows[line - 1] = "about 5,c"
    content = "\n".join(rows)
    assert says(read(content), f"“x” was kept as text: “about 5” on line {line} is not a number")
    corrected = read(content, types=(("x", "number"),))
    assert corrected.table["x"].isna().tolist() == [row == line for row in (2, 3, 4, 5)]
    assert says(corrected, "has gaps where it had text")


@pytest.mark.parametrize(
    ("content", "guess", "mark", "corrected"),
    [
        ('x,y\n"1,234",a\n', 1234, ",", 1.234),
        ("x;y\n1,234;a\n", 1.234, ".", 1234),
        ("x;y\n1.234;a\n", 1.234, ",", 1234),
    ],
)
def test_an_ambiguous_number_is_named_and_can_be_corrected(content, guess, mark, corrected):
    assert values(content)["x"] == [guess]
    assert says(read(content), "could mean two things")
    assert values(content, decimal=mark)["x"] == [corrected]


def test_another_column_settles_the_decimal_mark():
    assert values("x;y\n1.234;0,5\n") == {"x": [1234], "y": [0.5]}


def test_corrections():
    assert values("a,b\n1,2\n", header=None) == {"column 1": ["a", "1"], "column 2": ["b", "2"]}
    assert values("x,y\n7,8\n1,2\n", header=2) == {"7": [1], "8": [2]}
    assert values("a:b\n1:2\n", separator=":") == {"a": [1], "b": [2]}
    assert values("x,y\n1,да\n".encode("cp1251"), encoding="cp1251")["y"] == ["да"]
    assert values("x,y\n007,1\n", types=(("x", "text"), ("gone", "number")))["x"] == ["007"]


@pytest.mark.parametrize("word", ["да", "褂怠菌鼻", "👩‍💻 ✅", "82 ℃ № µ", "Ã©", "ß"])
def test_utf8_is_never_taken_for_another_encoding(word):
    assert values(f"x,y\n1,{word}\n")["y"] == [word]


@pytest.mark.parametrize("word", ["é", "Größe", "niño", "5 € ", "“a”", "educação"])
@pytest.mark.parametrize("end", ["", "\n"])
def test_short_windows_text(word, end):
    assert values(f"x;y\n1;{word}z{end}".encode("cp1252"))["y"] == [word + "z"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "every line is empty"),
        (HEAD, {}, "Line 1 names the columns, but no rows follow"),
        ('a,b\n1,2\n3,"x\n4,y\n', {}, "Line 3 opens a quote"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", {}, "Line 1 has 2 names, but line 2 has 4 values"),
        ("a,b,c\n1,2\n3,4\n5,6\n", {}, "Line 1 has 3 names, but line 2 has 2 values"),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9,1,2\n", {}, "Line 4 has 3 values, but the table has 2"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\6", {}, "binary data"),
        (
            "a,b,c\n1,2,3\n4,5\n7,8\n1,2\n3,4\n5,6\n",
            {},
            "Line 3 has 2 values, but the table has 3",
        ),
        ("Sales, May\n1,2,3\n4,5,6\n7,8,9\n", {}, "Line 1 has 2 names, but line 2 has 3"),
        ('{\n "a": 1,\n "b": 2\n}', {}, "JSON"),
        ("<!DOCTYPE html>\n<html>\n<p>a, b</p>\n</html>", {}, "web page"),
        (CLEAN.encode("utf-16-le"), {}, "choose its encoding"),
        (CLEAN, {"header": 9}, "Line 9 cannot be the header"),
        (CLEAN, {"separator": "::"}, "must be one character"),
        (CLEAN, {"decimal": ";"}, "a point or a comma"),
        (CLEAN, {"encoding": "ascii"}, "Line 2 is not ascii text"),
        (CLEAN, {"encoding": "runes"}, "not a known text encoding"),
    ],
)
def test_refusals_name_the_cause(content, options, message):
    with pytest.raises(TableError, match=message):
        read(content, **options)


def test_read_table_takes_a_path(tmp_path):
    path = tmp_path / "données (1).CSV"
    with pytest.raises(TableError, match="cannot be opened"):
        read_table(path)
    path.write_bytes(CLEAN.encode())
    pd.testing.assert_frame_equal(read_table(str(path)), TABLE)


def test_full_width_digits_in_text_stay_as_typed():
    assert values("room,n\n１組,1\n２組,2\n") == {"room": ["１組", "２組"], "n": [1, 2]}
