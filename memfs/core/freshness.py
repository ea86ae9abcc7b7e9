"""Knowing whether anything derived from the stores is out of date, without loading what derives it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from memfs.core.checkout import Checkout
from memfs.core.serving import DOOMED
from memfs.model.ids import short_digest
from memfs.outputs.formats import FORMATS, HTML
from memfs.outputs.state import PRIVATE_BUNDLES, SITE_RECORD, SITES, OutputState
from memfs.store.cache.schema import ERASURE_AWAITS_MERGE, ERASURE_PENDING_PRIVATE
from memfs.store.query import WITHHELD
from memfs.store.refs import read_refs
from memfs.store.store import Store
from memfs.system import git

# "flag" only writes STALE.md, "auto" follows `exports.auto`, and "export" always writes everything.
# So do "erase" and "settle", after a merge, except where a branch's notes are all that must change.
RefreshMode = Literal["flag", "auto", "erase", "settle", "export"]
_MEMO = "outputs"
_SITES_CHECKED = "sites: checked against"


def is_erasure_pending(checkout: Checkout) -> bool:
    """Whether a store has met an erasure that may not have reached its private copies yet."""
    if checkout.project.cache.memo(ERASURE_AWAITS_MERGE):
        # This makes one that has been merged since into a pending one.
        read_refs(checkout.root, checkout.project)
    return any(store.cache.memo(ERASURE_PENDING_PRIVATE) for store in checkout.stores())


def has_private_bundles(checkout: Checkout) -> bool:
    return os.path.exists(f"{checkout.private.base}/{PRIVATE_BUNDLES}")


def secret_ids(checkout: Checkout, store: Store) -> set[str]:
    """Find the records of a store whose text no site may hold."""
    doomed = store.cache.memo(DOOMED) if store is checkout.project else None
    return store.erased_ids().union(store.ids(WITHHELD), doomed or ())


def unchecked_secrets(checkout: Checkout) -> str | None:
    """Sum up what is secret, if there may be a site that has not been checked against just that."""
    signs = (f"{checkout.root}/{FORMATS[HTML].place}/{SITE_RECORD}", f"{checkout.private.base}/{SITES}")
    if not any(map(os.path.exists, signs)):
        return None
    secrets = short_digest(*(" ".join(sorted(secret_ids(checkout, store))) for store in checkout.stores()))
    return None if secrets == checkout.project.cache.memo(_SITES_CHECKED) else secrets


def note_sites_checked(checkout: Checkout, secrets: str | None) -> None:
    checkout.project.cache.set_memos({_SITES_CHECKED: secrets}, volatile=False)


def remember_states(checkout: Checkout, states: Sequence[OutputState]) -> None:
    found = [(state.state == "stale", state.notes_current) for state in states]
    checkout.project.cache.set_memos({_MEMO: [_signature(checkout), found]}, volatile=True)


def remembered_states(checkout: Checkout) -> list[OutputState] | None:
    """Recall what the last refresh found, unless the store, the branch or an output has moved since."""
    signature, found = checkout.project.cache.memo(_MEMO) or ("", [])
    if signature != _signature(checkout):
        return None
    return [
        unwritten_state(checkout, name, stale=stale)._replace(notes_current=notes_current)
        for name, (stale, notes_current) in zip(checkout.settings.outputs, found, strict=True)
    ]


def unwritten_state(checkout: Checkout, name: str, *, stale: bool) -> OutputState:
    """Describe an output that was left as it is. Only a projection has a STALE.md to speak for it."""
    if stale and checkout.settings.outputs[name].get("format", "memory") != "memory":
        return OutputState(name, "stale", problem="`memfs export` refreshes it")
    return OutputState(name, "stale" if stale else "current")


def _signature(checkout: Checkout) -> str:
    repository = git.find_repository(checkout.root)
    watched = [f"{checkout.project.base}/memfs.json", f"{repository.git_dir}/HEAD" if repository else ""]
    watched += [
        f"{checkout.root}/{name}{part}" for name in checkout.settings.outputs for part in ("", "/notes")
    ]
    stamps = []
    for path in watched:
        with suppress(OSError, ValueError):
            seen = os.stat(path)
            stamps.append(f"{path} {seen.st_ino} {seen.st_mtime_ns}")
    return short_digest(*stamps)
