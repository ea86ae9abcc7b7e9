"""Memory as rule files for Claude Code, Cursor and Copilot: one each, beside the user's own."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from memfs.errors import MemfsError
from memfs.model.content import Content
from memfs.model.globs import EVERYTHING
from memfs.model.memory import Memory
from memfs.model.text import preview
from memfs.outputs import guidance, seal
from memfs.outputs.formats import FORMATS, Format
from memfs.outputs.note import note_stems
from memfs.outputs.plan import Coverage, Job, Source
from memfs.outputs.seal import GENERATED
from memfs.outputs.sealed import BySeal
from memfs.system.files import path_from_text, read_file
from memfs.system.parallel import parallel_map
from memfs.text.markdown import one_line, scalar
from memfs.text.marked_block import MEMORY_BLOCK

# Rules with no paths are in every prompt, so together they get what one instruction file would.
ALWAYS_BYTES = 32 * 1024
_DESCRIPTION_CHARS = 160
_EVERYTHING = EVERYTHING | {""}
_MAX_EXPANSIONS = 64
# These would end the list, the string or the frontmatter. A wildcard matches them just as well.
_UNSAFE = re.compile(r"""[,"'#:{}\\<@]|[^\S ]|[\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff]|^[!&%|>`]""")
_FILE_NAME = re.compile(r"[^/]\.[^/.]+$|\*$")


def _claude(description: str, globs: Sequence[str]) -> str:
    return "---\npaths:\n" + "".join(f"  - {scalar(glob)}\n" for glob in globs) + "---\n\n" if globs else ""


def _cursor(description: str, globs: Sequence[str]) -> str:
    """Cursor's frontmatter, which is not quite YAML: the globs are unquoted."""
    keys = f"globs: {','.join(globs)}\nalwaysApply: false" if globs else "globs:\nalwaysApply: true"
    return f"---\ndescription: {scalar(description)}\n{keys}\n---\n\n"


def _copilot(description: str, globs: Sequence[str]) -> str:
    return f"---\ndescription: {scalar(description)}\napplyTo: {scalar(','.join(globs) or '**')}\n---\n\n"


_FRONTMATTER: dict[str, Callable[[str, Sequence[str]], str]] = {
    "claude-rules": _claude,
    "cursor": _cursor,
    "copilot": _copilot,
}


class _Rule(NamedTuple):
    id: str
    # The longest form that fits in a file, and the shortest that may be needed.
    full: str
    brief: str
    is_too_long: bool


def prepare(job: Job) -> BySeal:
    form = FORMATS[job.options.format]
    memories = guidance.candidates(job.source, job.options)
    names = {id_: f"memfs-{stem}{form.suffix}" for id_, stem in note_stems(memories).items()}
    near = job.source.imported_around(job.output.name, *form.beside)
    root = job.output.folder.removesuffix(job.output.name)
    beside = {name: _authors_text(root + name) for name in form.beside} if near else {}
    already_there = {
        m.id
        for m in memories
        if m.id in near and "source" in m.links and _is_loaded(job, beside, job.source.text(m))
    }
    wanted = [(memory, globs_for(memory.paths)) for memory in memories if memory.id not in already_there]

    def rule_for(memory: Memory, globs: Sequence[str]) -> _Rule | None:
        content, name = job.source.text(memory), names[memory.id]
        full = _rule(job, name, memory, globs, guidance.contained(content.body, 1))
        if (fits := _fits(full, form)) and globs:
            return _Rule(memory.id, full, full, is_too_long=False)
        brief = _rule(job, name, memory, globs, guidance.summary(memory, content))
        if fits or _fits(brief, form):
            return _Rule(memory.id, full if fits else brief, brief, is_too_long=not fits)
        return None

    too_long = set()

    def forms(rendered: Iterable[_Rule | None]) -> Iterator[tuple[str, str, str]]:
        for id_, full, brief, is_too_long in filter(None, rendered):
            if is_too_long:
                too_long.add(id_)
            yield id_, full, brief

    always = (rule_for(memory, ()) for memory, globs in wanted if not globs)
    rules, cut = guidance.allocate_budget(forms(always), ALWAYS_BYTES)
    always_loaded = sum(len(rule.encode()) for rule in rules.values())
    scoped = parallel_map(lambda each: rule_for(*each), [each for each in wanted if each[1]], light=True)
    rules |= {id_: full for id_, full, _ in forms(scoped)}
    left_out = [memory.id for memory, _ in wanted if memory.id not in rules]
    coverage = Coverage(
        len(rules),
        sorted(rules.keys() & {*cut, *too_long}),
        left_out,
        sorted(already_there),
        always_loaded=always_loaded,
    )
    files: dict[str, Source] = {names[id_]: rule.encode() for id_, rule in rules.items()}
    name = f"memfs-memory{form.suffix}"
    lines = [
        GENERATED,
        "# Project memory",
        f"The rules named `memfs-*` are this project's memory. {guidance.preface()}",
    ]
    if left_out:
        lines.append(guidance.left_out_line(len(left_out)))
    files[name] = seal.sealed(
        name, (_FRONTMATTER[job.options.format]("Project memory", ()) + _paragraphs(lines)).encode()
    )
    return BySeal(job, files, coverage)


def _authors_text(path: str) -> str:
    """Read an instruction file, less the block that memfs may have exported into it."""
    with suppress(OSError, MemfsError):
        return guidance.text_around(MEMORY_BLOCK.split(read_file(path)))
    return ""


def _is_loaded(job: Job, beside: Mapping[str, str], content: Content) -> bool:
    """Whether it was imported from a rule file that is still there, or is still in a text `beside`."""
    place, source = f"{job.output.name}/", guidance.imported_from(content)
    if source in beside:
        return guidance.is_in(beside[source], content)
    below = path_from_text(source.removeprefix(place))
    inside = source.startswith(place) and "\0" not in below and ".." not in below.split("/")
    return inside and os.path.lexists(f"{job.output.folder}/{below}")


def _rule(job: Job, name: str, memory: Memory, globs: Sequence[str], body: str) -> str:
    # Some agents end the frontmatter at three hyphens, wherever they stand.
    description = one_line(preview(memory.title, _DESCRIPTION_CHARS)).replace("---", "\u2014")
    frontmatter = _FRONTMATTER[job.options.format](seal.defused(description), globs)
    text = seal.defused(_paragraphs([guidance.heading(memory, 1), body]))
    return seal.sealed(
        name, f"{frontmatter}{GENERATED}\n{seal.anchor(memory.id)}\n\n{text}".encode()
    ).decode()


def _paragraphs(parts: Sequence[str]) -> str:
    return "".join(f"{part}\n\n" for part in parts if part)


def _fits(rule: str, form: Format) -> bool:
    return guidance.size(rule) <= form.max_bytes and not 0 < form.max_lines < rule.count("\n")


def globs_for(paths: Sequence[str]) -> list[str]:
    """Turn paths into globs that mean the same to an agent. Empty if the memory is about every file."""
    found = [glob for path in paths for pattern in _expanded(path) for glob in _globs(pattern)]
    return [] if "**" in found else list(dict.fromkeys(found))


def _expanded(path: str) -> list[str]:
    """Lists are joined with commas, so braces cannot stay."""
    if "{" not in path:
        return [path]
    import bracex

    try:
        return bracex.expand(path, keep_escapes=True, limit=_MAX_EXPANSIONS)
    except bracex.ExpansionLimitException:
        return [re.sub(r"\{.*\}", "*", path)]


def _globs(pattern: str) -> Iterator[str]:
    plain = pattern.removeprefix("./").strip("/")
    if plain in _EVERYTHING:
        yield "**"
        return
    glob = _UNSAFE.sub("?", plain if "/" in pattern.rstrip("/") else f"**/{plain}")
    # `app/[id]/page.tsx` may be a real name as well as a class of characters.
    for form in (glob, re.sub(r"[\[\]]", "?", glob)):
        if not pattern.endswith("/"):
            yield form
        if pattern.endswith("/") or not _FILE_NAME.search(form):
            yield f"{form}/**"
