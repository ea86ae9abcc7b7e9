"""What a refresh did to an output. Apart from the renderer, so that a receipt need not load it."""

from typing import Literal, NamedTuple

# The file in a private store that lists the private bundles which memfs keeps current.
PRIVATE_BUNDLES = "bundles"
# The file in a private store that lists the sites which were written outside their default place.
SITES = "sites"
# The file in a site that names the records whose text it holds.
SITE_RECORD = "memfs-site.json"
# A memo: the memories whose notes have yet to follow a write. The next write finishes what a kill leaves.
DUE = "notes: due"


class SavedEdit(NamedTuple):
    path: str
    # The private memory, the memory that was revised or retired, or the proposal to do that.
    id: str
    # An edit of a page is kept in private. One that is refused stays in its file.
    status: Literal["private", "revised", "retired", "pending", "refused"] = "private"
    # Why it was refused, or why only a person can apply it.
    problem: str | None = None


class OutputState(NamedTuple):
    output: str
    state: Literal["current", "refreshed", "stale", "failed"]
    saved_edits: tuple[SavedEdit, ...] = ()
    # Why it failed or, if it is stale and has no STALE.md to say so, what to do.
    problem: str | None = None
    # It is stale only as a branch leaves it: the notes are right, and the pages wait for the default branch.
    notes_current: bool = False
    # The notes that a write on a branch wrote, and those that it removed.
    written: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
