"""A project's counts, and what in it needs attention."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from memfs.core.caveats import objections
from memfs.core.checkout import Checkout
from memfs.core.freshness import remembered_states
from memfs.core.serving import withheld_ids
from memfs.core.transaction import Transaction
from memfs.errors import MemfsError
from memfs.meaning.state import SearchState, search_state
from memfs.memories.drift import drifted_ids
from memfs.model.revision import MEMORY
from memfs.model.vocabulary import TASK
from memfs.outputs.state import OutputState
from memfs.project.link import OtherStore, other_stores
from memfs.sharing.mounts import MountState, mount_list
from memfs.sources.earlier import source_changes
from memfs.sources.following import SourceChange, follow, last_changes, refs_signature
from memfs.store.objects import CONTENT, OPS
from memfs.store.query import DIVERGED, OPEN_PROPOSALS, WAITING_CANDIDATES, Query
from memfs.system.files import change_times, inside
from memfs.system.git import Git, find_repository

# Memos of the two answers that take longest in a large project.
_OUTPUTS, _UNCOMMITTED = "status: outputs", "status: uncommitted"
_LINK_HINT = "If that private memory is this project's, `memfs project link NAME` rejoins it."


class Status(NamedTuple):
    project_id: str
    project_name: str
    # Memories by scope, then by status. "withheld" ones are active but flagged, or missing their text.
    counts: dict[str, dict[str, int]]
    tasks: int
    open_proposals: int
    outputs: list[OutputState]
    changed_sources: list[SourceChange]
    # None outside git.
    uncommitted_objects: int | None
    diverged: list[str]
    # Memories whose code has moved on, in more than an incidental way.
    drifted: list[str]
    waiting_candidates: int
    mounts: list[MountState]
    damaged_objects: list[str]
    hint: str | None
    # The git ref that counts as merged. None outside git, and where nothing is merged yet.
    merged_ref: str | None = None
    # The memories that an agent has taken out of recall, and those that one objects to.
    withheld_by_agents: Sequence[str] = ()
    objected_to: Sequence[str] = ()
    other_private_stores: Sequence[OtherStore] = ()
    search: SearchState = SearchState("off")


def status(tx: Transaction) -> Status:
    sites = tx.finish_private_erasures()
    checkout, outputs = tx.checkout, _output_states(tx) + sites
    changed_sources, uncommitted = source_changes(checkout), _uncommitted(checkout)
    follow(checkout, is_locked=True)
    changed_sources += last_changes(checkout)
    settings, project, stores = checkout.settings, checkout.project, checkout.stores()
    memories = Query(kinds=[MEMORY], without_types=[TASK])
    refs, withheld = checkout.review.refs, withheld_ids(checkout)
    changing = OPEN_PROPOSALS._replace(labels={"changes": None})
    disputed = {(store, id_) for store in stores for _, id_ in store.labels_of("changes", changing)}
    others = other_stores(tx.view)
    return Status(
        project_id=settings.project_id,
        project_name=settings.project_name,
        counts={"private": {}} | {store.label: store.count_by_status(memories) for store in stores},
        tasks=sum(store.count(Query(types=[TASK], recallable=True)) for store in stores),
        open_proposals=sum(store.count(OPEN_PROPOSALS) for store in stores),
        outputs=outputs,
        changed_sources=changed_sources,
        uncommitted_objects=uncommitted,
        diverged=[id_ for store in stores for id_ in sorted(store.ids(DIVERGED))],
        drifted=drifted_ids(tx.view),
        waiting_candidates=sum(store.count(WAITING_CANDIDATES) for store in stores),
        merged_ref=(refs and refs.merged_ref) or None,
        withheld_by_agents=withheld,
        objected_to=sorted(id_ for s, id_ in disputed if id_ not in withheld and objections(tx.view, s, id_)),
        mounts=mount_list(tx.view),
        damaged_objects=[
            f"{'.sibyl' if s is project else s.base}/{path}" for s in stores for path in s.damaged()
        ],
        hint=_LINK_HINT if others else None,
        other_private_stores=others,
        search=search_state(checkout),
    )


def _output_states(tx: Transaction) -> list[OutputState]:
    """Compare the outputs with the store, unless neither has been touched since `status` last did."""
    checkout, times = tx.checkout, []
    started = checkout.project.cache.now()
    for name in checkout.settings.outputs:
        with suppress(MemfsError):
            times += change_times(inside(checkout.root, name))
    stamp = _stamp(checkout, times, started)
    if stamp and checkout.project.cache.memo(_OUTPUTS) == stamp and (states := remembered_states(checkout)):
        return states
    states = tx.outputs.refresh("flag")
    # An output's problem is not remembered.
    is_remembered = states == remembered_states(checkout)
    checkout.project.cache.set_memos({_OUTPUTS: stamp if is_remembered else None}, volatile=True)
    return states


def _uncommitted(checkout: Checkout) -> int | None:
    """Count the store's uncommitted files. An object is never changed in place, so its folder shows it."""
    repository, project = find_repository(checkout.root), checkout.project
    if repository is None:
        return None
    started = project.cache.now()
    folders = [folder for kind in (OPS, CONTENT) for folder in project.objects.folders(kind)]
    times = [*change_times(f"{repository.git_dir}/index"), *(each.stat().st_ctime_ns for each in folders)]
    stamp, (known, count) = _stamp(checkout, times, started), project.cache.memo(_UNCOMMITTED) or (None, 0)
    if not stamp or stamp != known:
        status = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        count = len(Git(checkout.root).fields_or_empty(*status, "--", ".sibyl/store"))
        project.cache.set_memos({_UNCOMMITTED: (stamp, count)}, volatile=False)
    return int(count)


def _stamp(checkout: Checkout, times: Sequence[int], started: int) -> str:
    """Sum up files' times and git's refs. Empty if a file is so young that it could change unseen."""
    return f"{hash(tuple(times))} {refs_signature(checkout)}" if max(times, default=0) < started else ""
