"""The readable part of an OKF bundle: a concept for each memory, the index and the log."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from memfs.model.content import Content
from memfs.model.encoding import loads
from memfs.model.memory import Memory, newest_first
from memfs.model.revision import MEMORY
from memfs.model.task import as_task, text_state
from memfs.model.text import as_type
from memfs.model.vocabulary import TASK, type_label
from memfs.outputs import seal
from memfs.outputs.bundle import INDEX, LOG
from memfs.outputs.known_concepts import KnownConcepts
from memfs.outputs.note import note_stems
from memfs.outputs.pages import Project
from memfs.outputs.plan import Job, Source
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


def render_concepts(job: Job, memories: Sequence[Memory], known: KnownConcepts) -> dict[str, Source]:
    stems = note_stems(memories)
    paths = {m.id: f"{CURRENT if m.recallable else NOT_CURRENT}/{stems[m.id]}.md" for m in memories}
    descriptions: dict[str, str] = {}
    files: dict[str, Source] = {}
    spool = Spool()
    for memory in job.objects.track(memories, "Summarising"):
        path, links = paths[memory.id], _links(memory, paths)
        if data := known.reuse(path, memory, links):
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
            if _description_in(data) == description:
                known.add(path, memory, links, data)
        files[path], descriptions[memory.id] = spool.keep(data), description
    files[INDEX] = seal.sealed(INDEX, _index(memories, job.project, descriptions, paths))
    files[LOG] = seal.sealed(LOG, _log(memories, paths))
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
    frontmatter = "".join(
        f"{key if _is_bare(key) else scalar(key)}: {scalar(value)}\n" for key, value in keys.items()
    )
    banner = "" if memory.recallable else f"> **Not current.** This memory is {memory.status}."
    parts = [f"---\n{frontmatter}---", f"# {inline(content.title)}", banner, content.body, links]
    return seal.defused("".join(f"{part}\n\n" for part in parts if part)) + f"{seal.anchor(memory.id)}\n"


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


def _index(
    memories: Sequence[Memory], project: Project, descriptions: Mapping[str, str], paths: Mapping[str, str]
) -> bytes:
    sections = defaultdict(list)
    for memory in sorted(memories, key=lambda memory: paths[memory.id]):
        about = inline(descriptions[memory.id])
        line = f"* [{inline(memory.title)}]({paths[memory.id]}){' - ' if about else ''}{about}\n"
        sections[type_label(memory.type) if memory.recallable else "Not current"].append(_encoded(line))
    head = f'---\nokf_version: "0.2"\n---\n\n# Memory of {inline(project.name)}\n\n'
    return _page(head, sections.items())


def _log(memories: Sequence[Memory], paths: Mapping[str, str]) -> bytes:
    days = defaultdict(list)
    for memory in memories:
        if memory.recallable and memory.timestamp:
            verb = "Creation" if memory.number == 1 else "Update"
            days[memory.timestamp[:10]].append(
                _encoded(f"* **{verb}**: [{inline(memory.title)}]({paths[memory.id]})\n")
            )
    return _page("# Log\n\n", sorted(days.items(), reverse=True))


def _page(head: str, sections: Iterable[tuple[str, list[bytes]]]) -> bytes:
    parts = (part for name, lines in sections for part in (_encoded(f"## {name}\n\n"), *lines, b"\n"))
    return b"".join([_encoded(head), *parts])


def _encoded(text: str) -> bytes:
    """Defuse and encode one line. As text, one wide character would double the size of a whole page."""
    return seal.defused(text).encode()
