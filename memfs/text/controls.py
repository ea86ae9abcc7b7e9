"""Control characters: which ones each destination cannot take, and what it gets in their place."""

import re

# Tab and line feed are ordinary text.
_ASCII = "\x00-\x08\x0b-\x1f\x7f"
_C1 = "\x80-\x9f"
# These reorder text under a reviewer's eyes.
_BIDI = "\u202a-\u202e\u2066-\u2069"
_SEPARATORS = "\u2028\u2029"

# Character classes. Those for Markdown and YAML decide exported bytes.
TERMINAL = f"[{_ASCII}{_C1}{_BIDI}]"
AGENT_CONTEXT = f"[{_ASCII}{_C1}{_BIDI}{_SEPARATORS}\ud800-\udfff]"
MARKDOWN_LINE = f"[{_ASCII}{_C1}]"
MARKDOWN_BODY = f"[{_ASCII}]"
# A page also shows the tag characters, which a model reads and a browser does not draw.
HTML = f"[{_ASCII}{_C1}{_BIDI}{_SEPARATORS}\ud800-\udfff\U000e0000-\U000e007f]"
YAML = f"[{_ASCII}{_C1}{_SEPARATORS}\ufeff\ufffe\uffff]"


def replace(text: str, controls: str) -> str:
    """Put U+FFFD in the place of each control character."""
    return text if _is_plain(text) else re.sub(controls, "\ufffd", text)


def escape(text: str, controls: str) -> str:
    r"""Write each control character as Python would, such as `\x1b`."""
    return text if _is_plain(text) else re.sub(controls, lambda found: ascii(found[0])[1:-1], text)


def escape_in_json(text: str, controls: str) -> str:
    r"""Write as `\uNNNN` the control characters that JSON on one line has left raw."""
    if text.isascii() and "\x7f" not in text:
        return text
    return re.sub(controls, lambda found: f"\\u{ord(found[0]):04x}", text)


def escape_unprintable(text: str) -> str:
    """Escape all that is invisible, line ends too, so that the text is one line and prints as it is."""
    if text.isprintable():
        return text
    # Joiners belong to the spelling of Persian, of Indic scripts and of emoji.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)


def _is_plain(text: str) -> bool:
    """Most text is, and this test costs less than compiling a pattern."""
    return text.replace("\n", "").isprintable()
