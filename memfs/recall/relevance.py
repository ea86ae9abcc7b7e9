"""The memories that bear on a goal: what a context pack, a session and a synthesis are made from."""

from collections.abc import Sequence
from typing import NamedTuple

from memfs.core.view import Subset, View
from memfs.evidence.index import referring_to
from memfs.model.revision import MEMORY
from memfs.model.vocabulary import TASK
from memfs.recall.citations import Citations, citation_counts
from memfs.recall.english import IGNORED_IN_REQUESTS
from memfs.recall.floor import Floor
from memfs.recall.hits import Hit, distinct, narrowed, newest
from memfs.recall.places import about, nearest
from memfs.recall.query import parse
from memfs.recall.ranking import rank
from memfs.recall.weights import weigh
from memfs.store.query import OPEN_TASKS, Query

# What scores under this share of the best is filler.
_LEAST_SHARE = 0.2
_LONGEST_CHAIN = 20


class Relevant(NamedTuple):
    # Those about the paths come first, then the best.
    hits: list[Hit]
    weights: dict[str, float]
    about_paths: set[str]
    # For a memory that was found through one that it superseded, that one's id.
    replaces: dict[str, str]


def relevant(
    view: View, goal: str, limit: int, *, scope: str | None = None, paths: Sequence[str] = (), spare: int = 0
) -> Relevant:
    """Find `limit` memories to use for a goal, and after them `spare` that are the next best."""
    wanted = Query(kinds=[MEMORY], any_of=[Query(without_types=[TASK]), OPEN_TASKS])
    subsets = view.served(wanted, scope)
    query = parse(goal, IGNORED_IN_REQUESTS)
    weighed = weigh([subset.store for subset in subsets], query if query.terms else parse(goal), parts=True)
    hits = []
    replaces: dict[str, str] = {}
    ranked = rank(view, subsets, weighed, limit and limit + spare, by_meaning=True)
    # The best of a poor lot is still off the subject.
    for hit in Floor(view, weighed).asked_for(ranked):
        if hit.memory.status != "superseded":
            hits.append(hit)
        elif heir := _replacement(subsets, hit):
            citations = citation_counts(view.checkout, [heir.memory.id]).get(heir.memory.id, Citations())
            hits.append(heir._replace(score=hit.score * citations.factor(), closeness=hit.closeness))
            replaces.setdefault(heir.memory.id, hit.memory.id)
    hits.sort(key=lambda hit: -hit.score)
    least = hits[0].score * _LEAST_SHARE if hits else 0
    # Having misled lowers a memory, but only a correction takes it out of recall.
    cited = citation_counts(view.checkout, [hit.memory.id for hit in hits if hit.score < least])
    hits = [hit for hit in hits if hit.score >= least or hit.memory.id in cited]
    placed: list[Hit] = []
    if paths:
        current = view.served(wanted._replace(kinds=(), recallable=True), scope)
        there = about(current, paths, everywhere=False)
        placed = distinct(
            [*rank(view, there, weighed, limit, by_meaning=True), *nearest(there, paths, limit)]
        )
        if not limit or len(placed) < limit:
            placed = distinct([*placed, *_citing(view, current, paths, hits, limit)])
        # Many memories about a folder must not crowd out the goal's own best matches.
        goal_ids = {hit.memory.id for hit in hits}
        elsewhere = len(goal_ids - {hit.memory.id for hit in placed})
        room = limit - min(elsewhere, limit // 3) if limit else len(placed)
        placed, hits = placed[:room], [*hits, *placed[room:]]
    ids = {hit.memory.id for hit in placed}
    return Relevant(
        distinct([*placed, *hits])[: limit + spare if limit else None], weighed.weights, ids, replaces
    )


def _citing(
    view: View, subsets: Sequence[Subset], paths: Sequence[str], matches: Sequence[Hit], limit: int
) -> list[Hit]:
    """Find the memories that name a file or something in it: the goal's matches, then the newest."""
    root = view.checkout.root
    citing = [
        Subset(store, query & referring_to(root, store, paths)) for store, query in subsets if store.exists()
    ]
    ids = {id_ for store, query in citing for id_ in store.ids(query)}
    return [*(hit for hit in matches if hit.memory.id in ids), *newest(citing, limit)] if ids else []


def _replacement(subsets: Sequence[Subset], hit: Hit) -> Hit | None:
    """The recallable end of the chain of memories that superseded this one."""
    for _ in range(_LONGEST_CHAIN):
        memory = hit.memory
        if memory.recallable:
            return hit
        if memory.status != "superseded":
            return None
        named = newest(narrowed(subsets, Query(ids=memory.links.get("superseded_by", ()))))
        heirs = named or newest(narrowed(subsets, Query(labels={"supersedes": [memory.id]})))
        if not heirs:
            return None
        hit = max(heirs, key=lambda heir: heir.memory.recallable)
    return None
