"""Each memory's verdict, and which memories refer to a file. Both are kept in the store's cache."""

from collections.abc import Collection, Mapping, Sequence

from memfs.errors import MemfsError
from memfs.evidence.stamps import Checked, head_stamp, read_checked
from memfs.evidence.verdict import Verdict
from memfs.model.encoding import dumps
from memfs.model.memory import Memory
from memfs.model.vocabulary import TASK
from memfs.store import checks
from memfs.store.query import Query
from memfs.store.store import Store
from memfs.system.git import Repository, find_repository

# A task names what is yet to be.
CHECKED = Query(recallable=True, without_types=[TASK])
# Labels. Their values are the files and folders that a memory names or whose definitions it names,
# and the files in which a name that it has was seen in use.
REFERS_TO = "refers_to"
SEEN_IN = "seen_in"
_LABELS = (REFERS_TO, SEEN_IN)
# With more memories than this waiting, as in a fresh clone, recall checks only what it serves.
_QUICK = 200
# Checking this many takes about a second.
_BACKLOG = 1000


def verdicts(root: str, store: Store, memories: Sequence[Memory]) -> dict[str, Verdict]:
    """Check memories against the work tree. One that is not checked, such as a retired one, has no entry."""
    return {id_: checked.verdict for id_, checked in current(root, store, memories).items()}


def check_new(root: str, store: Store, ids: Collection[str]) -> dict[str, Checked]:
    """Check those of these memories that never were and, unless many others wait, the others too."""
    wanted = CHECKED._replace(ids=ids)
    repository = _repository_of(root, store) if checks.has_more_unchecked(store, wanted, 0) else None
    if repository is None:
        return {}
    memories = checks.unchecked(
        store, wanted if checks.has_more_unchecked(store, CHECKED, _QUICK) else CHECKED
    )
    return _check(root, repository, store, memories, {})


def check_all(root: str, store: Store) -> None:
    """Check all that was never checked: one search of the code serves for all of them."""
    if (repository := _repository_of(root, store)) and (memories := checks.unchecked(store, CHECKED)):
        _check(root, repository, store, memories, {})


def has_backlog(root: str, store: Store) -> bool:
    """Whether `check_all` would keep a reader waiting."""
    return checks.has_more_unchecked(store, CHECKED, _BACKLOG) and _repository_of(root, store) is not None


def all_current(root: str, store: Store, query: Query) -> list[tuple[Memory, Checked]]:
    """Check all the memories that match a query and name any code."""
    if not _repository_of(root, store):
        return []
    check_all(root, store)
    memories = store.find(query & Query(any_of=[Query(labels={label: None}) for label in _LABELS]))
    checked = current(root, store, memories)
    return [(memory, checked[memory.id]) for memory in memories if memory.id in checked]


def referring_to(root: str, store: Store, paths: Collection[str], *, uses: bool = False) -> Query:
    """Select the memories that name one of these files or folders, or something that is defined in one.

    Paths are from the project's root. With `uses`, a file in which a name was merely seen counts too.
    """
    check_all(root, store)
    labels = _LABELS if uses else (REFERS_TO,)
    return Query(any_of=[Query(labels={label: paths}) for label in labels])


def current(root: str, store: Store, memories: Sequence[Memory]) -> dict[str, Checked]:
    """Take the cached checks of these memories, and repeat those whose files have changed."""
    wanted = {memory.id: memory for memory in memories if memory.recallable and memory.type != TASK}
    repository = _repository_of(root, store) if wanted else None
    if repository is None:
        return {}
    head = head_stamp(repository)
    known = {id_: read_checked(record) for id_, record in checks.read(store, wanted).items()}
    outdated = {id_: checked for id_, checked in known.items() if not checked.stands(root, head)}
    if outdated:
        known = {id_: checked for id_, checked in known.items() if id_ not in outdated}
        known |= _check(root, repository, store, [wanted[id_] for id_ in outdated], outdated)
    if new := wanted.keys() - known.keys() - outdated.keys():
        known |= {id_: checked for id_, checked in check_new(root, store, new).items() if id_ in wanted}
    return known


def _repository_of(root: str, store: Store) -> Repository | None:
    # A mounted store's names belong to no one project.
    return None if store.key else find_repository(root)


def _check(
    root: str,
    repository: Repository,
    store: Store,
    memories: Sequence[Memory],
    earlier: Mapping[str, Checked],
) -> dict[str, Checked]:
    from memfs.evidence.checking import Checker

    try:
        found = Checker(root, repository, store, memories).check(earlier)
    except MemfsError as error:
        # Recall goes on without verdicts where git will not answer, as in another user's checkout.
        if not error.code.startswith("git_"):
            raise
        return {}
    rows = [
        checks.Check(memory, dumps(found[memory.id]).encode(), _labels(found[memory.id]))
        for memory in memories
        if found[memory.id] != earlier.get(memory.id)
    ]
    checks.write(store, rows, _LABELS)
    return found


def _labels(checked: Checked) -> set[tuple[str, str]]:
    """The empty path is for what has no known place, or may gain one once it is committed."""
    references = checked.verdict.references
    labels = {(SEEN_IN if each.kind == "name" else REFERS_TO, each.path or "") for each in references}
    return labels or ({(SEEN_IN, "")} if checked.commit == "" else set())
