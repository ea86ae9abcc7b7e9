"""Users' text: checking it on the way in, and shortening it on the way out."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from memfs.errors import MemfsError
from memfs.model.ids import is_word, short_digest

SLUG_CHARS = 100
DERIVED_TITLE_CHARS = 80
# More marks in a row than any language writes. The last two are letters that decompose into marks.
_MANY_MARKS = r"((?:[^\w\0-\x7f]|[\uff9e\uff9f]){32})"


def clean(text: str, field: str) -> str:
    """Give text LF line ends, and refuse what cannot be stored as UTF-8."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            raise not_utf8(f"The {field}") from None
    return with_lf(text)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def not_utf8(subject: str) -> MemfsError:
    return MemfsError("not_utf8", f"{subject} is not UTF-8 text.", "Save it as UTF-8 and try again.")


def distinct(values: Iterable[str], field: str) -> list[str]:
    """Tags or paths in a fixed order, so that the order of typing changes no hash."""
    return sorted({clean(value, field).strip() for value in values} - {""})


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Normalise Unicode in linear time. `unicodedata` sorts a run of combining marks in quadratic time."""
    if text.isascii():
        return text
    from unicodedata import normalize

    # Few texts have so long a run of anything but ASCII, and the pattern is slow.
    may_be_slow = len(text) > 200 and b"?" * 32 in text.encode("ascii", "replace")
    pieces = re.split(_MANY_MARKS, text) if may_be_slow else [text]
    return "".join([normalize(form, piece) for piece in pieces])


def flatten(text: str) -> str:
    return " ".join(text.split())


def preview(text: str, limit: int) -> str:
    """The text on one line, cut to `limit` characters."""
    # Splitting all of a long body for its first few words would dominate an export.
    flat = flatten(text[: limit + 64])
    if len(flat) <= limit < len(text) - 64:
        flat = " ".join(text.split(None, limit)[:limit])
    return flat if len(flat) <= limit else flat[: limit - 1].rstrip() + "…"


def title_from(body: str) -> str:
    first_line = body.lstrip().partition("\n")[0]
    return preview(first_line.lstrip("# ") or first_line, DERIVED_TITLE_CHARS)


def fingerprint(title: str, body: str) -> str:
    """Equal for two memories that hold the same text."""
    return short_digest(title.strip(), body.strip())


def _ascii_words(text: str) -> list[str]:
    if not text.isascii():
        from anyascii import anyascii

        # Han syllables come back as "ShuJuKu"; keep them apart.
        text = "".join(
            f" {anyascii(char)} " if "\u3400" <= char <= "\u9fff" else anyascii(char)
            for char in normalized("NFC", text)
        )
    return re.findall(r"[a-z0-9]+", text.lower().replace("'", ""))


def slugify(title: str) -> str:
    """A file-name part that is readable for any script, and the same on a case-blind disk."""
    return "-".join(_ascii_words(title))[:SLUG_CHARS].rstrip("-") or "untitled"


def as_type(name: str) -> str:
    """A source's own type name in the form that memfs stores; empty if nothing is left of it."""
    if is_word(name):
        return name
    word = "_".join(_ascii_words(name))
    return (f"type_{word}" if word[:1].isdigit() else word)[:48].rstrip("_")


def first_few(names: Sequence[str], limit: int) -> str:
    """List up to `limit` names and count the rest: "a, b and 3 more"."""
    return ", ".join(names[:limit]) + (f" and {len(names) - limit:,} more" if len(names) > limit else "")


def plural(count: int, noun: str) -> str:
    if count != 1:
        noun = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{count:,} {noun}"
