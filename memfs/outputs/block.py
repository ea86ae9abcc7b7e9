"""Memory as a marked block in AGENTS.md or CLAUDE.md. Every other byte of the file is its author's."""

import re
from collections.abc import Sequence

from memfs.errors import MemfsError
from memfs.model.memory import Memory
from memfs.model.text import not_utf8
from memfs.outputs import guidance, seal
from memfs.outputs.formats import FORMATS
from memfs.outputs.plan import Coverage, Job
from memfs.outputs.sealed import BySeal
from memfs.system.files import read_if_present, replace_file
from memfs.text.markdown import code
from memfs.text.marked_block import MEMORY_BLOCK, Host

BEGIN, END = MEMORY_BLOCK.marker("begin"), MEMORY_BLOCK.marker("end")
_LEVEL = 3
_PATHS_SHOWN = 12


class InBlock(BySeal):
    """The output's one "file" is what stands between the markers, all of which is memfs's."""

    def __init__(self, job: Job, host: Host, data: bytes, coverage: Coverage) -> None:
        self.job, self.files, self.summary, self._host = job, {job.output.name: data}, coverage, host
        self.present = {} if host.inside is None else {job.output.name: True}

    def read(self, path: str) -> bytes | None:
        return self._host.inside

    def owns(self, path: str, data: bytes) -> bool:
        return True

    def put(self, path: str) -> None:
        self._rewrite(path, MEMORY_BLOCK.join(self._host, self.wanted(path)))

    def remove(self, path: str) -> None:
        if (rest := MEMORY_BLOCK.without(self._host)) is None:
            super().remove(path)
        else:
            self._rewrite(path, rest)

    def _rewrite(self, path: str, data: bytes) -> None:
        # The rest of the file is someone's only copy.
        replace_file(f"{self.job.output.folder}/{path}", data, durable=True, keep_mode=True)


def prepare(job: Job) -> InBlock:
    name, limit = job.output.name, FORMATS[job.options.format].max_bytes
    host = _split(name, read_if_present(f"{job.output.folder}/{name}"))
    memories = guidance.candidates(job.source, job.options)
    # An import does not touch its source, so the file may well say these already.
    near = job.source.imported_around(name)
    own = [
        m
        for m in memories
        if m.id in near and "source" in m.links and guidance.imported_from(job.source.text(m)) == name
    ]

    def block(room: int, held: int) -> tuple[bytes, Coverage]:
        """Render the block. `held` has a bit for each of `own`; both arguments go in the seal."""
        skipped = {memory.id for place, memory in enumerate(own) if held >> place & 1}
        text, coverage = _fit(
            job, [memory for memory in memories if memory.id not in skipped], room - len(f"{held:x}")
        )
        cut = coverage.shortened or coverage.left_out
        facts = {"room": str(max(room, 0)) if cut else "", "held": f"{held:x}" if held else ""}
        data = seal.sealed(name, text.encode(), facts | {"added": host.added})
        oversize = len(MEMORY_BLOCK.join(host, data)) > limit
        return data, coverage._replace(already_there=sorted(skipped), oversize=oversize)

    data = None
    if host.inside is not None and not job.refit and seal.is_intact(host.inside):
        facts = seal.facts_in(host.inside)
        room, held = facts.get("room", ""), facts.get("held", "")
        data, coverage = block(
            int(room) if re.fullmatch(r"\d{1,6}", room) else limit,
            int(held, 16) if re.fullmatch("[0-9a-f]+", held) else 0,
        )
    if data is None or data != host.inside:
        theirs = guidance.text_around(host)
        still_there = sum(
            guidance.is_in(theirs, job.source.text(memory)) << place for place, memory in enumerate(own)
        )
        data, coverage = block(limit - guidance.size(theirs), still_there)
    return InBlock(job, host, data, coverage)


def _split(name: str, data: bytes | None) -> Host:
    """Split the file at its one block. What was added with the block is noted in the seal."""
    text = data or b""
    if b"\0" in text:
        raise not_utf8(name)
    opens = [bool(marker["begin"]) for marker in MEMORY_BLOCK.markers(text)]
    # A block that has lost its markers must not stay behind, out of an erasure's reach.
    if opens != [True, False] and (opens or f"<!-- memfs:seal {name} ".encode() in text):
        message = f"{name} must hold the line {BEGIN} once, and {END} once after it."
        hint = "Put that right or delete the block, then run `memfs export`."
        raise MemfsError("broken_block", message, hint)
    line_end = b"\r\n" if text.partition(b"\n")[0].endswith(b"\r") else b"\n"
    host = MEMORY_BLOCK.split(data, after_line=None if seal.as_saved(text) else 0, line_end=line_end)
    if host.inside is None:
        return host
    inside = seal.as_saved(host.inside)
    return host._replace(inside=inside, added=seal.facts_in(inside).get("added", ""))


def _fit(job: Job, memories: Sequence[Memory], room: int) -> tuple[str, Coverage]:
    head = f"\n## Project memory\n\n{guidance.preface()}\n\n"
    frame = head + guidance.left_out_line(len(memories)) + BEGIN + END
    forms = (
        (m.id, _entry(m, guidance.contained(text.body, _LEVEL)), _entry(m, guidance.summary(m, text)))
        for m in memories
        for text in [job.source.text(m)]
    )
    entries, shortened = guidance.allocate_budget(forms, room - guidance.size(frame) - seal.SEAL_BYTES)
    left_out = [memory.id for memory in memories[len(entries) :]]
    foot = f"{guidance.left_out_line(len(left_out))}\n\n" if left_out else ""
    return head + "".join(entries.values()) + foot, Coverage(len(entries), shortened, left_out)


def _entry(memory: Memory, body: str) -> str:
    paths = ", ".join(map(code, memory.paths[:_PATHS_SHOWN]))
    if len(memory.paths) > _PATHS_SHOWN:
        paths += ", and more"
    parts = [guidance.heading(memory, _LEVEL), paths and f"Applies to {paths}.", body]
    return f"{seal.anchor(memory.id)}\n\n" + seal.defused("\n\n".join(filter(None, parts))) + "\n\n"
