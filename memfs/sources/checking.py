"""The part of `verify` that asks whether the store has what the followed files say."""

from collections.abc import Iterator

from memfs.core.checkout import Checkout
from memfs.sources.following import AFTER_A_REFUSAL, SourceChange, current_state, followed_roots, last_changes
from memfs.store.store import retry_on_missing_content
from memfs.verify.report import Problem

_MESSAGES = {
    "new": "It is followed, and has a record that the store lacks.",
    "changed": "It is followed, and has changed since {id} was recorded.",
    "vanished": "It no longer holds {id}, which the store has yet to retire.",
    "refused": "It is not recalled, and the store has yet to retire {id}: {reason}.",
}
_RECORD = "Commit it, and run `memfs export` on the default branch. On other branches, pass --allow-stale."
_RECORD_LATER = "That is normal on a branch: `memfs export` on the default branch records it after the merge."


def source_problems(checkout: Checkout, *, allow_stale: bool) -> Iterator[Problem]:
    for change in retry_on_missing_content(lambda: _changes(checkout)):
        memory = checkout.project.get(change.id or "")
        if change.change == "refused" and not (memory and memory.status == "active"):
            yield Problem(
                "source_refused",
                change.path,
                f"It is not recalled: {change.reason}.",
                AFTER_A_REFUSAL,
                "notice",
            )
        else:
            message = _MESSAGES[change.change].format(id=change.id, reason=change.reason)
            if allow_stale:
                yield Problem("source_changed", change.path, message, _RECORD_LATER, "notice")
            else:
                yield Problem("source_changed", change.path, message, _RECORD)


def _changes(checkout: Checkout) -> list[SourceChange]:
    if not followed_roots(checkout) or current_state(checkout):
        return last_changes(checkout)
    from memfs.sources.differences import find_differences

    return find_differences(checkout).changes
