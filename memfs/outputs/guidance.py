"""Memories as instructions for an agent: which ones, in what order, and as text that stays text."""

import re
from collections.abc import Iterable

from memfs.model.content import Content
from memfs.model.memory import Memory
from memfs.model.task import text_state
from memfs.model.text import plural, preview
from memfs.model.vocabulary import type_label
from memfs.outputs.options import MAIN_OUTPUT, Options
from memfs.outputs.seal import as_saved
from memfs.outputs.selection import MemorySource
from memfs.text import controls
from memfs.text.markdown import fenced, inline, split_fences
from memfs.text.marked_block import Host
from memfs.text.summary import summary_of

# Where room is short, the earlier ones get it.
TYPES = ("rule", "warning", "risk", "failed_attempt", "error_pattern", "decision", "preference", "procedure")
_TITLE_CHARS = 200

# Claude Code loads the file that an `@` names, unless that is in code or inside a word.
_IMPORT = re.compile(r"@(?<![A-Za-z0-9]@)(?=\S)")
# HTML of these kinds runs on past blank lines, and would swallow what follows the memory.
_OPEN_ENDED = re.compile(r"<[!?]|<(?:script|pre|style|textarea)\b", re.IGNORECASE)
_FENCE = re.compile(r"( *)(`{3,}|~{3,})([^`]*)").fullmatch
# Up to six marks that start a line. The pattern starts with the mark, which is far faster to search for.
_HEADING = re.compile(r"#(?<![^\n]#)#{0,5}(?= )")
_HTML_LINE = r"(?m)^[ >*+0-9.)-]*<"


def candidates(source: MemorySource, options: Options) -> list[Memory]:
    counts = source.recallable_counts()
    types = sorted(options.types or TYPES, key=lambda t: (TYPES.index(t) if t in TYPES else len(TYPES), t))
    return [memory for type_ in types if type_ in counts for memory in source.newest(type_, counts[type_])]


def imported_from(content: Content) -> str:
    """The file that holds this very text, as far as the store knows."""
    unrevised = content.source.get("text") == text_state(content)
    return content.source.get("path", "") if unrevised else ""


def text_around(host: Host) -> str:
    """Give the author's own text: all of an instruction file but memfs's block."""
    return as_saved(host.head + host.tail).decode(errors="replace")


def is_in(theirs: str, content: Content) -> bool:
    """Whether the author's text still holds a memory, even edited, for then the file's is the newer."""
    title = re.escape(content.title.rpartition(": ")[2])
    opening = content.body.strip().partition("\n")[0]
    return bool(re.search(rf"(?m)^#.*{title}", theirs)) or (bool(opening) and opening in theirs)


def allocate_budget(forms: Iterable[tuple[str, str, str]], room: int) -> tuple[dict[str, str], list[str]]:
    """Choose between each id's whole text and its gist. Also returns the ids that got their gist.

    As many as fit get the shorter of the two. The room that is left goes to whole texts, in the same order.
    """
    chosen: dict[str, str] = {}
    whole: dict[str, str] = {}
    for id_, full, brief in forms:
        least = min(full, brief, key=size)
        if size(least) > room:
            break
        chosen[id_], whole[id_] = least, full
        room -= size(least)
    for id_, full in whole.items():
        if (more := size(full) - size(chosen[id_])) <= room:
            chosen[id_], room = full, room - more
    return chosen, [id_ for id_ in chosen if chosen[id_] != whole[id_]]


def size(text: str) -> int:
    """With CRLF line ends, so that the same text fits in every checkout."""
    return len(text.encode()) + text.count("\n")


def preface() -> str:
    return (
        "Written by `memfs export agents`; change it with `memfs correct`, not here. "
        f"If `{MAIN_OUTPUT}/STALE.md` exists, it overrides this."
    )


def left_out_line(count: int) -> str:
    return f"Left out for size: {plural(count, 'memory')}. Find them with `memfs search WORDS`."


def heading(memory: Memory, level: int) -> str:
    return f"{'#' * level} {type_label(memory.type)}: {phrase(preview(memory.title, _TITLE_CHARS))}"


def phrase(text: str) -> str:
    return _IMPORT.sub(lambda _: r"\@", inline(text))


def summary(memory: Memory, content: Content) -> str:
    short = phrase(summary_of(content, memory.type))
    return f"In short: {short}\n\nRead all of it with `memfs show {memory.id}`."


def contained(body: str, level: int) -> str:
    """A body that can neither import a file nor reach past its own end, under a heading of that level."""
    body = controls.replace(body, controls.MARKDOWN_BODY).strip("\n")
    plain = None if _IMPORT.search(body) or _OPEN_ENDED.search(body) else _demoted(body, level)
    return fenced(body, "markdown") if plain is None else plain


def _demoted(body: str, level: int) -> str | None:
    """The body with its headings below `level`. None unless every parser would agree on its code fences."""
    parts = split_fences(body)
    prose, blocks = parts[::2], parts[1::2]
    if any(map(_has_fence_marks, prose)) or not all(map(_is_plainly_closed, blocks)):
        return None
    # A fence that follows a line of HTML is no fence.
    if blocks and any(re.search(_HTML_LINE, part) for part in prose):
        return None
    parts[::2] = [_HEADING.sub(lambda marks: "#" * min(len(marks[0]) + level, 6), part) for part in prose]
    return "".join(parts)


def _is_plainly_closed(block: str) -> bool:
    first, *rest = block.split("\n")
    opening = _FENCE(first)
    if not (opening and rest and rest.pop().rstrip(" ") == opening[1] + opening[2]):
        return False
    return all(
        not _has_fence_marks(line) and (line.startswith(opening[1]) or not line.strip(" ")) for line in rest
    )


def _has_fence_marks(text: str) -> bool:
    return "```" in text or "~~~" in text
