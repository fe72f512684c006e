import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.reports.text import safe


@settings(derandomize=True)
@given(st.text(st.characters(categories=["Cc", "Cf", "Cs", "Zl", "Zp", "Ll"])))
def test_safe_text_cannot_move_the_cursor_or_turn_a_line_round(text):
    for character in safe(text):
        assert character in "\n\t" or unicodedata.category(character) not in ("Cc", "Cs", "Zl")
        assert unicodedata.bidirectional(character) not in ("RLO", "LRO", "RLE", "RLI", "FSI")


def test_names_in_any_script_are_left_alone():
    name = "李 Zoë می\u200cخواهم"
    assert safe(name) == name
