import pytest

from autograder.base.text import counted, to_text

NUMBERS = "1.5,2,300\n" * 50


@pytest.mark.parametrize(
    ("heading", "encoding"),
    [
        *((heading, "utf-8") for heading in ("Größe,m²,€", "é,b,c", "面积,卧室,价格", "═══ " * 99)),
        ("Größe,m²,€", "utf-8-sig"),
        ("面积,Größe,€", "utf-16"),
        ("Fläche,Räume,Preis in €", "cp1252"),
        ("Superficie,Pièces,Coût", "cp1252"),
        ("面积（㎡）,卧室数,价格", "gbk"),
    ],
)
def test_a_sheet_reads_as_it_was_written(heading, encoding):
    text = f"{heading}\n{NUMBERS}"
    assert to_text(text.encode(encoding)) == text


def test_code_keeps_its_declared_encoding():
    text = "# coding: cp1251\nшаг = 1\n"
    assert to_text(text.encode("cp1251"), is_code=True) == text


def test_what_is_not_text_can_be_told():
    assert "\0" in to_text(bytes(range(255, 0, -1)))


@pytest.mark.parametrize(
    ("count", "noun", "text"),
    [
        (1, "entry", "1 entry"),
        (0, "entry", "0 entries"),
        (2, "key", "2 keys"),
        (1200, "row", "1,200 rows"),
    ],
)
def test_a_noun_agrees_with_its_number(count, noun, text):
    assert counted(count, noun) == text
