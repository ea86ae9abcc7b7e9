"""A brief on one topic, by the handbook's composer."""

from typing import NamedTuple

from memfs.core.caveats import UNREVIEWED, caveat_lines, check_together
from memfs.core.inputs import require_limit
from memfs.core.view import View
from memfs.errors import usage_error
from memfs.model.memory import Memory
from memfs.model.text import flatten, preview
from memfs.outputs.handbook import arrange, compose
from memfs.recall.hits import EXPIRED, is_expired
from memfs.recall.items import item, printable
from memfs.recall.passages import passage
from memfs.recall.query import needle
from memfs.recall.relevance import relevant
from memfs.recall.words import indexed
from memfs.text.markdown import inline
from memfs.text.summary import summary_of

_CHARS = 240


class Source(NamedTuple):
    id: str
    type: str
    title: str
    scope: str
    section: str
    expired: bool


class Synthesis(NamedTuple):
    topic: str
    # Every line of a section ends with the id of the memory that it came from.
    markdown: str
    sources: list[Source]


def synthesis(view: View, topic: str, *, scope: str | None, limit: int) -> Synthesis:
    require_limit(limit)
    if not topic.strip():
        raise usage_error("A synthesis needs a topic.", 'Try `memfs synthesis "database migrations"`.')
    found, now = relevant(view, topic, limit, scope=scope), view.checkout.clock()
    topic = printable(preview(topic, 200))
    hits = {hit.memory.id: hit for hit in found.hits[: limit or None]}
    check_together(view, [hit[:2] for hit in hits.values()])
    sections = arrange([hit.memory for hit in hits.values()])
    texts = {m.id: view.text(hits[m.id].store, m) for _, items in sections for m in items}

    def line_of(memory: Memory) -> str:
        """Its summary, unless it touches on the topic only further in."""
        content = texts[memory.id]
        summary = summary_of(content, memory.type)
        opening = indexed(f"{memory.title} {summary}")
        if memory.id not in found.replaces and not any(needle(term) in opening for term in found.weights):
            summary = flatten(passage(content.body, found.weights, _CHARS))
        served = item(view, hits[memory.id], content)
        remarks = [
            word for word, holds in ((UNREVIEWED, served.unreviewed), (EXPIRED, served.expired)) if holds
        ]
        return " ".join([summary, *(f"({each})" for each in (*remarks, *caveat_lines(served)))])

    sources = [
        Source(m.id, m.type, m.title, hits[m.id].store.scope, heading, is_expired(texts[m.id], now))
        for heading, items in sections
        for m in items
    ]
    body = compose(sections, line_of) if sources else "No memory matches.\n"
    return Synthesis(topic, f"# {inline(topic)}\n\n{body}", sources)
