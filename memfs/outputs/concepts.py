"""The readable part of an OKF bundle: a concept for each memory, the index and the log."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from memfs.model.content import Content
from memfs.model.encoding import loads
from memfs.model.memory import Memory, newest_first
from memfs.model.revision import MEMORY
from memfs.model.task import as_task, text_state
from memfs.model.text import as_type
from memfs.model.vocabulary import TASK, type_label
from memfs.outputs import seal
from memfs.outputs.bundle import INDEX, LOG
from memfs.outputs.known_concepts import KnownConcepts, mark_of
from memfs.outputs.note import note_stems
from memfs.outputs.pages import Project
from memfs.outputs.plan import Job, Source
from memfs.system.parallel import parallel_map
from memfs.system.spool import Spool
from memfs.text.markdown import inline, scalar
from memfs.text.summary import summary_of

CURRENT, NOT_CURRENT = "memories", "not-current"
# What was called wrong, tombstoned or hidden gets no concept, since any reader might take it for true.
_OKF_STATUS = {
    "active": "stable",
    "proposed": "draft",
    **dict.fromkeys(("superseded", "deprecated", "archived", "rejected"), "deprecated"),
}
# The format leaves types open, so any other is kept as it is spelt.
OKF_TYPES = {"playbook": "procedure", "runbook": "procedure"}
_NOT_GIVEN_BACK = ("okf_type", "okf_version", "section_of")
# What each entry under these keys must have.
_NEEDED = {"generated": "by", "verified": "by", "sources": "resource"}
_is_bare = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_][\w-]*", re.ASCII).fullmatch
_DESCRIPTION = re.compile(rb'---\ntype: .*\ntitle: .*\ndescription: (".*")\n')
_LINKS = {"superseded_by": "Superseded by", "derived_from": "Derived from", "related": "Related"}


def shown(records: Iterable[Memory]) -> list[Memory]:
    memories = (m for m in records if m.kind == MEMORY and m.content and not m.flags)
    return sorted((memory for memory in memories if memory.status in _OKF_STATUS), key=newest_first)


class _Concept(NamedTuple):
    # None if the right file is there already.
    data: bytes | None
    # What `KnownConcepts` knows it by, if its description can be read back from it.
    mark: str
    # Its lines in the index and the log.
    listed: bytes
    logged: bytes


def render_concepts(job: Job, memories: Sequence[Memory], known: KnownConcepts) -> dict[str, Source]:
    stems = note_stems(memories)
    paths = {m.id: f"{CURRENT if m.recallable else NOT_CURRENT}/{stems[m.id]}.md" for m in memories}

    def render(memory: Memory) -> _Concept:
        path, links = paths[memory.id], _links(memory, paths)
        if found := known.read(path, memory, links):
            data, mark = found
            description = _description_in(data)
        else:
            content = job.source.text(memory)
            description = (
                summary_of(content, memory.type) if memory.recallable else f"Not current: {memory.status}."
            )
            data = seal.sealed(
                f"{stems[memory.id]}.md", _concept(memory, content, description, links).encode()
            )
            # One that gives back its source's description does not have the index's.
            mark = mark_of(path, memory, links, data) if _description_in(data) == description else ""
        link, about = f"[{inline(memory.title)}]({path})", inline(description)
        listed = _encoded(f"* {link}{' - ' if about else ''}{about}\n")
        logged = _encoded(f"* **{'Creation' if memory.number == 1 else 'Update'}**: {link}\n")
        return _Concept(None if found else data, mark, listed, logged)

    files: dict[str, Source] = {}
    index: list[tuple[str, str, bytes]] = []
    days = defaultdict(list)
    spool = Spool()
    tracked = job.objects.track(memories, "Summarising")
    for memory, concept in zip(tracked, parallel_map(render, memories, light=True), strict=True):
        path, is_current = paths[memory.id], memory.recallable
        files[path] = known.reuse(path) if concept.data is None else spool.keep(concept.data)
        if concept.mark:
            known.add(concept.mark)
        index.append((path, type_label(memory.type) if is_current else "Not current", concept.listed))
        if is_current and memory.timestamp:
            days[memory.timestamp[:10]].append(concept.logged)
    files[INDEX] = seal.sealed(INDEX, _index(job.project, index))
    files[LOG] = seal.sealed(LOG, _page("# Log\n\n", sorted(days.items(), reverse=True)))
    return files


def _description_in(concept: bytes) -> str:
    found = _DESCRIPTION.match(concept)
    return loads(found[1]) if found else ""


def _links(memory: Memory, paths: Mapping[str, str]) -> str:
    return "\n".join(
        f"* {label}: [{id_}](../{paths[id_]})"
        for name, label in _LINKS.items()
        for id_ in memory.links.get(name, ())
        if id_ in paths
    )


def _concept(memory: Memory, content: Content, description: str, links: str) -> str:
    task = as_task(memory, content) if memory.type == TASK else None
    keys: dict[str, object] = {
        "type": type_label(memory.type),
        "title": content.title,
        "description": description,
        "tags": content.tags,
        "status": _OKF_STATUS[memory.status],
        "generated": memory.timestamp and {"by": "process:memfs", "at": _moment(memory.timestamp)},
        "stale_after": content.expires and _moment(content.expires),
        "id": memory.id,
        "paths": content.paths,
        "task_status": task and task.status,
        "priority": task and task.priority,
    }
    keys = {key: value for key, value in keys.items() if value} | _imported_keys(memory, content, keys)
    frontmatter = "".join([f"{_key(key)}: {scalar(value)}\n" for key, value in keys.items()])
    banner = "" if memory.recallable else f"> **Not current.** This memory is {memory.status}."
    parts = [f"---\n{frontmatter}---", f"# {inline(content.title)}", banner, content.body, links]
    text = "\n\n".join(filter(None, parts))
    return f"{seal.defused(text)}\n\n{seal.anchor(memory.id)}\n"


def _key(name: str) -> str:
    return name if _is_bare(name) else scalar(name)


def _imported_keys(memory: Memory, content: Content, own: Mapping[str, object]) -> dict[str, object]:
    """The keys that a memory's source had and memfs does not use, which the format asks to keep."""
    if not (extra := content.extra):
        return {}
    keys: dict[str, object] = {
        key: _retyped(extra[key])
        for key in sorted(extra)
        if key not in own and key not in _NOT_GIVEN_BACK and _fits(key, extra[key])
    }
    if content.source.get("text") != text_state(content):
        # Whoever verified the source did not see the text as it is now.
        keys.pop("verified", None)
    elif content.source.get("format") == "okf":
        said = ("generated", "description") if memory.recallable else ("generated",)
        keys |= {key: extra[key] for key in said if key in extra and _fits(key, extra[key])}
    spelt = extra.get("okf_type")
    if isinstance(spelt, str) and memory.type == OKF_TYPES.get(spelt.lower(), as_type(spelt)):
        keys["type"] = spelt
    return keys


def _fits(key: str, value: object) -> bool:
    """Whether a value has the shape that the format gives its key. Other sources use these names freely."""
    entries = value if isinstance(value, list) and key != "generated" else [value]
    if needed := _NEEDED.get(key):
        is_listed = key != "sources" or isinstance(value, list)
        return is_listed and all(isinstance(entry, dict) and needed in entry for entry in entries)
    return key not in ("resource", "description") or isinstance(value, str)


def _retyped(value: object) -> object:
    """Import keeps every value as text. Those that YAML would read as a flag or a count go back as one."""
    if isinstance(value, dict):
        return {key: _retyped(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(_retyped, value)]
    if isinstance(value, str) and re.fullmatch("0|-?[1-9][0-9]{0,14}", value):
        return int(value)
    return {"true": True, "false": False}.get(value, value) if isinstance(value, str) else value


def _moment(timestamp: str) -> str:
    """A date or time with the offset that the format requires. memfs reads a missing one as UTC."""
    if len(timestamp) == len("YYYY-MM-DD"):
        return f"{timestamp}T00:00:00Z"
    return timestamp if re.search(r":\d\d[\d.]*(?:Z|[+-][\d:]+)$", timestamp) else f"{timestamp}Z"


def _index(project: Project, lines: Iterable[tuple[str, str, bytes]]) -> bytes:
    """Each line comes after its concept's path and its section."""
    sections = defaultdict(list)
    for _, section, line in sorted(lines):
        sections[section].append(line)
    head = f'---\nokf_version: "0.2"\n---\n\n# Memory of {inline(project.name)}\n\n'
    return _page(head, sections.items())


def _page(head: str, sections: Iterable[tuple[str, list[bytes]]]) -> bytes:
    parts = (part for name, lines in sections for part in (_encoded(f"## {name}\n\n"), *lines, b"\n"))
    return b"".join([_encoded(head), *parts])


def _encoded(text: str) -> bytes:
    """Defuse and encode one line. As text, one wide character would double the size of a whole page."""
    return seal.defused(text).encode()
