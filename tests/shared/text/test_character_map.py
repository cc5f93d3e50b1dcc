from hypothesis import given, settings
from hypothesis import strategies as st

from shared.text.character_map import CharacterMap


def convert(character):
    """Some characters go, some grow, some change and the rest stay."""
    if character.isascii():
        return character
    return ["", "ab", "c", character][ord(character) % 4]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=[]), max_size=80))
def test_a_long_text_is_mapped_as_its_characters_are(piece):
    text, mapping = piece * 40, CharacterMap(convert)
    assert mapping.apply(text) == mapping.apply(text) == "".join(map(convert, text))
