"""Turning search by meaning on and off."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from memfs.core.checkout import Checkout
from memfs.errors import MemfsError, usage_error
from memfs.meaning import install
from memfs.meaning.background import turn_to_embed
from memfs.meaning.backlog import BATCH, Backlog, Embed
from memfs.meaning.loading import load
from memfs.meaning.model import Model, require_libraries
from memfs.meaning.state import SearchState, search_state
from memfs.setup.embedding import every_backlog
from memfs.store import home
from memfs.store.cache import signs
from memfs.store.store import PRIVATE, Store
from memfs.store.vectors import vector_folder
from memfs.system import posix
from memfs.system.files import StrPath
from memfs.system.folders import discard_folder, remove_folder

_MOST_THREADS = 8


class SearchSetup(NamedTuple):
    # Whether this run put a model in place, or took one away.
    installed: bool
    removed: bool
    # How many memories this run embedded.
    newly_embedded: int
    search: SearchState
    notes: list[str]


def setup_search(checkout: Checkout, model: StrPath | None, *, remove: bool) -> SearchSetup:
    if remove and model is not None:
        raise usage_error("--model and --remove contradict each other.", "Give one of them.")
    if remove:
        removed = _remove(checkout)
        return SearchSetup(False, removed, 0, search_state(checkout), notes=[])
    require_libraries()
    folder = home.model_folder(checkout.home)
    checkout.attach_private()
    os.makedirs(os.path.dirname(folder), exist_ok=True)
    with posix.locked(os.path.dirname(folder)):
        installed = _install(checkout, None if model is None else os.fspath(model))
        current, encoder = load(folder)
    # Holding the turn keeps searches from starting a process for the same work.
    with turn_to_embed(checkout), ThreadPoolExecutor(min(posix.cores(), _MOST_THREADS)) as threads:
        embedded = sum(
            _embed_all(checkout, backlog, lambda texts: threads.map(encoder.embed, texts))
            for backlog in every_backlog(checkout, current)
        )
        state = search_state(checkout)
    return SearchSetup(installed, False, embedded, state, _notes(current))


def _install(checkout: Checkout, source: str | None) -> bool:
    """Install a model, unless the one that is wanted is in place and works."""
    folder = home.model_folder(checkout.home)
    present = None
    with suppress(MemfsError):
        present = load(folder)[0]
    if present and (source is None or install.key_of(source) == present.key):
        return False
    downloaded = f"{folder}.download"
    if source is None:
        install.download(source := downloaded)
    install.install(source, folder)
    remove_folder(downloaded)
    if present:
        _remove_vectors(checkout)
    return True


def _embed_all(checkout: Checkout, backlog: Backlog, embed: Embed) -> int:
    backlog.vectors.discard_if_damaged()
    backlog.make_file()
    backlog.link(afresh=True)
    # The oldest first, since a background process that is at work starts from the other end.
    rows = signs.waiting_rows(backlog.store)[::-1]
    embedded = 0
    for done, _ in enumerate(checkout.track(rows, f"Embedding {backlog.store.label}")):
        if done % BATCH == 0:
            embedded += backlog.embed(rows[done : done + BATCH], embed)
    return embedded


def _notes(model: Model) -> list[str]:
    if model.name == install.HUB_MODEL:
        return []
    return [f"Ranking was tuned with {install.HUB_MODEL}. Another model may rate what is unrelated as close."]


def _remove(checkout: Checkout) -> bool:
    folder, was_on = home.model_folder(checkout.home), checkout.has_model
    if os.path.isdir(parent := os.path.dirname(folder)):
        with posix.locked(parent):
            discard_folder(folder, f"{folder}.old")
            remove_folder(parent)
    _remove_vectors(checkout)
    for store in checkout.stores():
        signs.clear(store)
    return was_on


def _remove_vectors(checkout: Checkout) -> None:
    """Remove those of every project: the model is the user's."""
    for store in checkout.mounted.values():
        remove_folder(vector_folder(store, checkout.private))
    for record in home.records(checkout.home):
        private = Store(record.base, PRIVATE)
        remove_folder(os.path.dirname(vector_folder(private, private)))
