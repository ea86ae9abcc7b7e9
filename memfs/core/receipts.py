"""What a write tells its caller: where it went, who can see it, and what is left to do."""

import shlex
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memfs.core.checkout import Checkout
from memfs.outputs.state import OutputState
from memfs.store.scopes import AUDIENCE
from memfs.store.settings import Settings
from memfs.store.store import Store
from memfs.system import git
from memfs.system.conflicts import unmerged


class Overlap(NamedTuple):
    """A memory that the text of a write nearly repeats or may contradict."""

    id: str
    title: str
    scope: str
    # "duplicate" or "contradiction".
    relation: str
    # What would change that memory, in place of adding another.
    command: str


class Receipt(NamedTuple):
    # None if nothing was written.
    operation_id: str | None
    scope: str
    # Which team or organisation.
    scope_key: str | None
    visible_to: str
    next_step: str | None
    outputs: list[OutputState]
    overlaps: Sequence[Overlap] = ()
    # The memory's paths that match no file, so that nothing will bring it up there.
    unmatched_paths: Sequence[str] = ()


def receipt_for(
    checkout: Checkout,
    operation_id: str | None,
    stores: Sequence[Store],
    *,
    proposals: Collection[str],
    outputs: list[OutputState],
) -> Receipt:
    """Make the receipt of a write to the first of `stores`, which the others followed."""
    steps = []
    if proposals:
        which = next(iter(proposals)) if len(proposals) == 1 else "ID"
        steps.append(
            f"A person reviews it with `memfs proposals`, then runs `memfs approve {which} --apply`."
        )
        if checkout.is_agent and stores[0] is checkout.project and checkout.review.could_use_pull_request:
            steps.append("On a branch, most changes apply at once, and the pull request is their review.")
    elif operation_id:
        if checkout.project in stores and checkout.review.leads_to_pull_request:
            merging = "approves it for everyone" if checkout.is_agent else "gives it to everyone"
            steps.append(
                f"Commit it with `{_git_add(checkout.settings)}`. Merging the pull request {merging}."
            )
        elif checkout.project in stores and git.find_repository(checkout.root):
            steps.append(f"Share it: `{_git_add(checkout.settings)}`, and commit.")
        if any(store.key for store in stores):
            what = "the copy's change" if steps else "it"
            steps.append(f"Send {what} with `memfs sync`.")
    return Receipt(
        operation_id=operation_id,
        scope=stores[0].scope,
        scope_key=stores[0].key or None,
        visible_to=AUDIENCE[stores[0].scope],
        next_step=" ".join(steps) or None,
        outputs=outputs,
    )


def conflicts_step(checkout: Checkout) -> str | None:
    """Say what is left to do if git counts any of memfs's files as conflicted."""
    places = _committed_places(checkout.settings)
    conflicted = unmerged(checkout.root) if git.find_repository(checkout.root) else ()
    if not any(f"{path}/".startswith(f"{place}/") for path in conflicted for place in places):
        return None
    return f"Tell git that the conflict is settled with `{_git_add(checkout.settings)}`, then carry on."


def _committed_places(settings: Settings) -> list[str]:
    return [".sibyl", *(name for name in settings.outputs if not name.startswith(".sibyl/"))]


def _git_add(settings: Settings) -> str:
    places = (f"./{name}" if name[:1] in "-:" else name for name in _committed_places(settings))
    return f"git add {shlex.join(places)}"
