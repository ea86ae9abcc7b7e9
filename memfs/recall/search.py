"""Ranked search."""

from collections.abc import Sequence
from typing import NamedTuple

from memfs.core.caveats import Objection, caveats, check_together
from memfs.core.inputs import as_list, parse_date, require_limit, types_named
from memfs.core.view import View
from memfs.evidence.verdict import Evidence, Reference
from memfs.model.times import UNDATED, instant
from memfs.recall.hits import end_of, from_match, is_expired
from memfs.recall.passages import snippet
from memfs.recall.places import about, asked_paths
from memfs.recall.query import parse
from memfs.recall.ranking import rank
from memfs.recall.weights import weigh
from memfs.store.query import Query


class Result(NamedTuple):
    id: str
    type: str
    title: str
    scope: str
    # Higher is better. Scores compare within one search, whatever their stores.
    score: float
    # The best passage on one line, with matches in **bold**.
    snippet: str
    timestamp: str | None
    tags: list[str]
    paths: list[str]
    # Its review date has passed.
    expired: bool
    # Only from the command's --all-projects.
    project: str | None = None
    unreviewed: bool = False
    reviewed_text: str | None = None
    objections: Sequence[Objection] = ()
    evidence: Evidence = "none"
    broken_references: Sequence[Reference] = ()


def search(
    view: View,
    text: str,
    limit: int,
    *,
    types: Sequence[str],
    tags: Sequence[str],
    paths: Sequence[str],
    scope: str | None,
    since: str | None,
    until: str | None,
) -> list[Result]:
    require_limit(limit)
    wanted = Query(types=types_named(view.checkout, types), tags=as_list(tags), recallable=True)
    subsets = view.served(wanted._replace(period=_period(since or "", until or "")), scope)
    if asked := asked_paths(view.checkout.root, paths):
        subsets = about(subsets, asked)
    query = parse(text)
    weighed = weigh([store for store, _ in subsets], query if query.terms else parse(text, ()), prefixes=True)
    hits = rank(view, subsets, weighed, limit, by_meaning=True)
    check_together(view, [hit[:2] for hit in hits])
    results = []
    for hit in hits:
        store, memory, score = hit[:3]
        content = view.text(store, memory)
        result = Result(
            id=memory.id,
            type=memory.type,
            title=memory.title,
            scope=store.scope,
            score=round(score, 4),
            snippet=snippet(from_match(hit, content.body, weighed.weights) or memory.title, weighed.weights),
            timestamp=memory.timestamp,
            tags=[*memory.tags],
            paths=[*memory.paths],
            expired=is_expired(content, view.checkout.clock()),
            **caveats(view, store, memory),
        )
        results.append(result)
    return results


def _period(since: str, until: str) -> tuple[int, int] | None:
    """Both dates are included. A memory with no date is in no period."""
    if not (since or until):
        return None
    first, last = parse_date(since), parse_date(until)
    return instant(first) if first else UNDATED + 1, end_of(last) if last else -UNDATED
