"""Recording what followed files say in the store, checking that this was done, and ceasing to follow."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memfs.core.checkout import Checkout
from memfs.core.transaction import Transaction
from memfs.errors import MemfsError
from memfs.model.content import is_within
from memfs.model.operation import FOLLOW, FOLLOWS
from memfs.model.plan import Plan
from memfs.sources.following import SourceChange, current_state, followed_roots
from memfs.system.files import StrPath, locate, path_as_text, relative_to


class Unfollowed(NamedTuple):
    # The files and folders that are no longer followed.
    paths: list[str]


def record_followed(tx: Transaction, *, preview: bool) -> list[SourceChange]:
    """On the default branch, record the changes of followed files that are committed."""
    checkout = tx.checkout
    if not followed_roots(checkout):
        return []
    refs = checkout.review.refs
    # Outside git nothing is committed or merged, so only a person's word counts.
    if not (refs.on_default_branch if refs else not checkout.is_agent):
        return []
    if (state := current_state(checkout)) and state.is_recorded:
        return []
    from memfs.sources.differences import find_differences, plans_of

    found = find_differences(checkout)
    if refs:
        due = [each for each in found.differences if each.is_committed]
    else:
        due = [each._replace(is_reviewed=True) for each in found.differences]
    plans = plans_of(due)
    if unmarked := sorted(set(found.unmarked) - {each.edit.revision.memory for each in due}):
        plans.append(Plan(FOLLOW, subjects=unmarked))
    for plan in plans if not preview else ():
        details = {FOLLOWS: checkout.settings.project_id}
        tx.submit((checkout.project, plan._replace(details=details)), refresh=False)
    return sorted((each.change for each in due), key=str)


def unfollow(tx: Transaction, paths: Sequence[StrPath]) -> Unfollowed:
    """Stop following files or folders, which need not exist any more. Their memories stay as recorded."""
    names = sorted({name for path in paths for name in _followed_at(tx.checkout, path)})
    set_followed(tx, names, is_followed=False)
    return Unfollowed(names)


def set_followed(tx: Transaction, names: Sequence[str], *, is_followed: bool) -> None:
    settings = tx.checkout.settings
    before = set(settings.unfollowed)
    after = before - set(names) if is_followed else before | set(names)
    if after != before:
        tx.set_settings(settings.with_unfollowed(after))


def _followed_at(checkout: Checkout, typed: StrPath) -> Iterator[str]:
    """Name what to stop following: the path if it lies in a source, and each source below it."""
    name = path_as_text(relative_to(checkout.root, locate(checkout.root, typed)) or "")
    roots = checkout.project.label_values("document") if name else []
    below = [root for root in roots if is_within(root, name)]
    if any(is_within(name, root) for root in roots):
        yield name
    elif not below:
        known = ", ".join(checkout.project.label_values("document")[:10])
        hint = f"These are followed: {known}." if known else "Nothing is followed in this project."
        raise MemfsError("not_found", f"'{path_as_text(os.fspath(typed))}' is not followed.", hint)
    yield from below
