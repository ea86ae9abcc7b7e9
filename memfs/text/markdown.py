"""Writing users' text into YAML and Markdown so that it stays text. No emitter decides a byte."""

import re
from itertools import pairwise
from json.encoder import encode_basestring

from memfs.model.text import flatten
from memfs.text import controls

SCHEMA_VERSION = "sibyl-memory-files-v1"
OKF_VERSION = "0.1"
# Raise it whenever the same store and options would give other bytes.
RENDERER_VERSION = 2

COMMON_KEYS = f'okf_version: "{OKF_VERSION}"\nsibyl_schema_version: "{SCHEMA_VERSION}"\n'

# An underscore between two letters is no emphasis, and grep needs snake_case whole.
# Each choice starts with one character, which lets the search skip all others.
_MARKUP = re.compile(r"\\|`|\*|\[|\]|<|~|&(?=[#A-Za-z0-9]+;)|_(?<![A-Za-z0-9]_)|_(?![A-Za-z0-9])|#$")
# An id in backticks or brackets is how a page cites a memory, so users' text may not have one.
_ID = r"[a-z][a-z_]*_(?=[a-z]*\d)[a-z0-9]{6,}"
_HARMLESS_OR_MARKUP = (
    rf"(?P<harmless>(?<!`)`(?!{_ID}`)[^`\\]+`(?!`)|(?<=[^!\]])\[[A-Za-z0-9 ,.-]*\](?![(\[:])"
    rf"|(?<= )(?:\*+|<)(?= )|\\(?=[A-Za-z0-9]))|{_MARKUP.pattern}"
)
_OPENS_A_BLOCK = r"^(?:(?=>|(?:#{1,6}|[-+])(?: |$)|---)|\d{1,9}(?=[.)](?: |$)))"
_FENCE_LINE = r"(?m)^[^\S\n]*(?:```|~~~).*"


def scalar(value: object) -> str:
    """JSON on one line, which is also YAML."""
    if type(value) is str and value.isprintable():
        return encode_basestring(value)
    import orjson

    return controls.escape_in_json(orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode(), controls.YAML)


def one_line(text: str) -> str:
    """The text on one line, without control characters: a NUL would make grep take a page for binary."""
    flat = flatten(text)
    return flat if flat.isprintable() else controls.replace(flat, controls.MARKDOWN_LINE)


def inline(text: str) -> str:
    """Text for a heading, a list item or a link."""
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", one_line(text))


def readable(text: str) -> str:
    """Like `inline`, for a whole line: code stays code, and only what could be markup is escaped."""
    flat = one_line(text)
    if _MARKUP.search(flat):
        flat = re.sub(_HARMLESS_OR_MARKUP, _escaped, flat)
    return re.sub(_OPENS_A_BLOCK, r"\g<0>\\", flat) if not flat[:1].isalpha() else flat


def _escaped(found: re.Match[str]) -> str:
    mark, line = found[0], found.string
    is_unpaired = (mark in "*~_" and line.count(mark) == 1) or (mark == "<" and ">" not in line)
    return mark if found["harmless"] or (is_unpaired and found.start() > 0) else f"\\{mark}"


def code(text: str) -> str:
    flat = one_line(text)
    if "`" not in flat:
        return f"`{flat}`"
    ticks = _ticks_around(flat)
    return f"{ticks} {flat} {ticks}"


def fenced(text: str, language: str) -> str:
    fence = _ticks_around(text).ljust(3, "`")
    return f"{fence}{language}\n{text}\n{fence}"


def split_fences(text: str, fence_line: str = _FENCE_LINE) -> list[str]:
    """Cut a text into prose and fenced code, in turn. An even number of parts means an unclosed fence.

    Any fence line closes any other. That is cruder than CommonMark, but exported bytes depend on it.
    """
    if "```" not in text and "~~~" not in text:
        return [text]
    fences = enumerate(re.finditer(fence_line, text))
    cuts = [fence.end() if number % 2 else fence.start() for number, fence in fences]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _ticks_around(text: str) -> str:
    return max(re.findall("`+", text), default="") + "`"
