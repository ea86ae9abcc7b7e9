"""Serving followed files as they are now. While none has changed, this costs a stat of each and no import."""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Concatenate, Literal, NamedTuple, ParamSpec, TypeVar

from memfs.core.checkout import Checkout
from memfs.core.view import View
from memfs.store.cache.schema import FOLLOWED_CHANGES, FOLLOWED_STATE
from memfs.system import posix
from memfs.system.files import path_from_text

if TYPE_CHECKING:
    from memfs.core.transaction import Transaction

# How the reason starts for a file that the gate kept out, and what to do about it.
REFUSED = "refused by the policy gate"
AFTER_A_REFUSAL = "Change the file, or let it through with `memfs import PATH --allow RULE --reason WHY`."

_P = ParamSpec("_P")
_R = TypeVar("_R")
_Context = TypeVar("_Context", bound="View | Transaction")


class SourceChange(NamedTuple):
    path: str
    change: Literal["new", "changed", "vanished", "refused"]
    # Recall has the change already. Otherwise it takes an import.
    followed: bool = False
    # Only for a followed file: the memory, and why the file's text was refused.
    id: str | None = None
    reason: str | None = None


class Watched(NamedTuple):
    """The places in which a change may change what is served. Paths are absolute."""

    # Files and folders, which need not exist.
    paths: Sequence[str]
    # For a folder, how the names of the files that matter end. The names themselves may say too much to keep.
    endings: dict[str, Sequence[str]]

    def times(self) -> list[int]:
        """Collect the times at which each last changed, and 0 for what is not there."""
        times = []
        for path in self.paths:
            try:
                times.append(os.lstat(path_from_text(path)).st_ctime_ns)
            except OSError:
                times.append(0)
        for folder, endings in self.endings.items():
            wanted = tuple(endings)
            try:
                with posix.opened_folder(path_from_text(folder)) as opened:
                    names = [name for name in os.listdir(opened) if name.endswith(wanted)]
                    times += [os.lstat(name, dir_fd=opened).st_ctime_ns for name in names]
            except OSError:
                times.append(0)
        return times


class State(NamedTuple):
    """What the last comparison of the followed files with the store looked at, and what came of it."""

    watched: Watched
    # A hash of `watched.times()`. None if a file was too young for its time to prove anything.
    stamp: int | None
    # How git's refs stood. None if that made no difference.
    refs: str | None
    # The overlay's name. None if the store needs none.
    overlay: str | None
    # An export has nothing to record.
    is_recorded: bool


def following(command: Callable[Concatenate[_Context, _P], _R]) -> Callable[Concatenate[_Context, _P], _R]:
    """Make a command see followed files as they are now."""

    def run(context: _Context, /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        follow(context.checkout, is_locked=not isinstance(context, View))
        return command(context, *args, **kwargs)

    return run


def follow(checkout: Checkout, *, is_locked: bool) -> None:
    """Have the project's store answer from followed files, until the checkout is next reloaded."""
    checkout.use_overlay(None)
    if not followed_roots(checkout) or _reuse(checkout):
        return
    from memfs.sources.overlaying import overlay_differences

    # With the lock, no erasure can come between reading a file and keeping its text.
    with nullcontext() if is_locked else posix.locked(checkout.project.base):
        checkout.project.expire()
        # Another reader may have done it meanwhile.
        if not _reuse(checkout):
            overlay_differences(checkout)


def last_changes(checkout: Checkout) -> list[SourceChange]:
    """Say how the followed files differed from the store when they were last compared."""
    with checkout.as_recorded():
        changes = checkout.project.cache.memo(FOLLOWED_CHANGES) if followed_roots(checkout) else None
    return [SourceChange(*each) for each in changes or ()]


def followed_roots(checkout: Checkout) -> set[str]:
    """Name the files and folders of the project that are followed."""
    return set(checkout.project.label_values("document")).difference(checkout.settings.unfollowed)


def current_state(checkout: Checkout) -> State | None:
    """Recall the last comparison, unless a file, an imported memory or a ref that matters has changed."""
    memo = checkout.project.cache.memo(FOLLOWED_STATE)
    if memo is None:
        return None
    state = State(Watched(*memo[0]), *memo[1:])
    is_same = state.refs is None or state.refs == refs_signature(checkout)
    return state if is_same and state.stamp == hash(tuple(state.watched.times())) else None


def refs_signature(checkout: Checkout) -> str:
    refs = checkout.review.refs
    return refs.signature if refs else ""


def _reuse(checkout: Checkout) -> bool:
    state = current_state(checkout)
    if state is None or state.overlay is None:
        return state is not None
    from memfs.store.overlay import open_overlay

    checkout.use_overlay(open_overlay(checkout.project, state.overlay))
    return checkout.project.overlay is not None
