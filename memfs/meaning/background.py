"""Starting the process that embeds a backlog while commands go on."""

import os
from contextlib import AbstractContextManager

from memfs.core import background
from memfs.core.checkout import Checkout
from memfs.store.vectors import vector_folder
from memfs.system import posix


def turn_to_embed(checkout: Checkout) -> AbstractContextManager[bool]:
    """Take the lock of whoever embeds this project's backlog, if it is free."""
    folder = vector_folder(checkout.project, checkout.private)
    os.makedirs(folder, exist_ok=True)
    return posix.locked_if_free(folder)


def start(checkout: Checkout) -> None:
    background.start(checkout, "memfs.setup.embedding", turn_to_embed)
