"""Keeps characters that steer a terminal, or reorder the text around them, out of what is printed or exported."""

import re

# DEL and C1; line and paragraph separators; bidi embeddings, overrides and isolates; a file name's undecodable bytes.
# The marks that Hebrew and Arabic text needs (U+200E, U+200F, U+061C) override nothing, and stay.
_ABOVE_C0 = r"\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_IN_TEXT = re.compile(rf"[\x00-\x08\x0b-\x1f{_ABOVE_C0}]")
_IN_JSON = re.compile(rf"[{_ABOVE_C0}]")


def without_controls(text: str) -> str:
    """Each becomes one space, so positions in the text still hold. Tabs and line feeds stay."""
    return _IN_TEXT.sub(" ", text)


def with_controls_escaped(json_text: str) -> str:
    """The same JSON value. Its writer has escaped C0 already, and the others can only stand inside strings."""
    return _IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", json_text)
