"""Embedding all that waits. Run as a program, it does so on one core at low priority, and then ends."""

import os
from collections.abc import Iterator

from memfs.core import background
from memfs.core.checkout import Checkout
from memfs.meaning.background import turn_to_embed
from memfs.meaning.backlog import BATCH, Backlog, backlogs
from memfs.meaning.loading import load
from memfs.meaning.model import RECORD, Model
from memfs.sources.following import follow
from memfs.store.cache import signs
from memfs.store.home import model_folder

_NICENESS = 10


def every_backlog(checkout: Checkout, model: Model) -> Iterator[Backlog]:
    """Give each store's backlog, then that of the followed files as they are now. Use each as it comes."""
    checkout.reload()
    yield from backlogs(checkout, model)
    follow(checkout, is_locked=False)
    if checkout.project.overlay:
        yield Backlog(checkout, checkout.project, model)
        checkout.use_overlay(None)


def _catch_up(checkout: Checkout) -> None:
    folder = model_folder(checkout.home)
    installed = os.stat(record := f"{folder}/{RECORD}")
    model, encoder = load(folder)
    embedded = 1
    # Until a pass finds nothing new: a command that met a backlog meanwhile has left it to this process.
    while embedded:
        embedded = 0
        for backlog in every_backlog(checkout, model):
            backlog.link()
            while backlog.vectors.is_writable() and (rows := signs.waiting_rows(backlog.store, BATCH)):
                # The model, or the project, may have been removed.
                if not (os.path.samestat(installed, os.stat(record)) and backlog.store.exists()):
                    return
                embedded += backlog.embed(rows, lambda texts: map(encoder.embed, texts))


if __name__ == "__main__":
    os.nice(_NICENESS)
    background.run(_catch_up, turn_to_embed)
