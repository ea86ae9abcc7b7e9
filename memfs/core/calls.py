"""Running a command: on a fresh look at the stores, with the system's errors in memfs's terms."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from memfs.core.checkout import Checkout
from memfs.core.freshness import is_erasure_pending
from memfs.core.view import View
from memfs.store.store import retry_on_missing_content
from memfs.system.failures import translate_os_errors

if TYPE_CHECKING:
    from memfs.core.transaction import Transaction

_P = ParamSpec("_P")
_R = TypeVar("_R")


def read(
    checkout: Checkout, command: Callable[Concatenate[View, _P], _R], /, *args: _P.args, **kwargs: _P.kwargs
) -> _R:
    """Run a command with a `View`. It takes no lock, unless an erasure has arrived to be finished first."""
    with translate_os_errors(checkout.root):
        checkout.begin()
        if is_erasure_pending(checkout):
            with suppress(OSError), locked(checkout) as tx:
                tx.finish_private_erasures()
            checkout.reload()
        return retry_on_missing_content(lambda: command(View(checkout), *args, **kwargs))


def write(
    checkout: Checkout,
    command: Callable[Concatenate[Transaction, _P], _R],
    /,
    *args: _P.args,
    **kwargs: _P.kwargs,
) -> _R:
    """Run a command with a `Transaction`. It must be safe to run again, as it would be after a kill."""
    with translate_os_errors(checkout.root), locked(checkout) as tx:
        return retry_on_missing_content(lambda: command(tx, *args, **kwargs))


def run(
    checkout: Checkout,
    command: Callable[Concatenate[Checkout, _P], _R],
    /,
    *args: _P.args,
    **kwargs: _P.kwargs,
) -> _R:
    """Run a command that takes its own locks, as one that waits for the network must."""
    with translate_os_errors(checkout.root):
        checkout.begin()
        return command(checkout, *args, **kwargs)


def locked(checkout: Checkout) -> AbstractContextManager[Transaction]:
    """Open a transaction. A command that only reads never loads what this does."""
    from memfs.core.transaction import transaction

    return transaction(checkout)
