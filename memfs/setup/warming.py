"""Filling a large store's cache in the background, as in a fresh clone.

An agent ends a hook that takes too long, so hooks alone might never finish that work.
"""

import os
from contextlib import AbstractContextManager, nullcontext

from memfs.core import background
from memfs.core.checkout import Checkout
from memfs.evidence.index import check_all
from memfs.recall import index
from memfs.sources.following import follow
from memfs.system import posix


def start(checkout: Checkout) -> None:
    background.start(checkout, __name__, turn_to_fill)


def turn_to_fill(checkout: Checkout) -> AbstractContextManager[bool]:
    folder = f"{checkout.project.base}/cache"
    # A cache that cannot be written would end with the process.
    return posix.locked_if_free(folder) if os.access(folder, os.W_OK) else nullcontext(False)


def _fill(checkout: Checkout) -> None:
    index.build_if_new(checkout.project)
    _fill_stores(checkout)
    follow(checkout, is_locked=False)
    _fill_stores(checkout)


def _fill_stores(checkout: Checkout) -> None:
    for store in checkout.stores():
        index.fill(store)
        check_all(checkout.root, store)


if __name__ == "__main__":
    background.run(_fill, turn_to_fill)
