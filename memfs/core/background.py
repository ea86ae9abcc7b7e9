"""Programs that work on a checkout's caches while commands go on. One of each kind runs at a time."""

import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from memfs.core.checkout import Checkout, utc_now
from memfs.system import posix
from memfs.system.progress import silent

# Takes the lock of one kind of work, and says whether it was free.
Turn = Callable[[Checkout], AbstractContextManager[bool]]


def start(checkout: Checkout, module: str, turn: Turn) -> None:
    """Run a module as a program, unless one is at work."""
    with suppress(OSError):
        with turn(checkout) as free:
            if not free:
                return
        # -P: the current folder may be a cloned repository, and nothing may be imported from it.
        command = [sys.executable, "-P", "-m", module, os.path.abspath(checkout.root)]
        posix.start_detached(command, {"MEMFS_HOME": checkout.home})


def run(work: Callable[[Checkout], None], turn: Turn) -> None:
    """Be the program that `start` started."""
    checkout = Checkout(sys.argv[1], actor=None, track=silent, clock=utc_now, entropy=os.urandom)
    checkout.begin()
    with turn(checkout) as free:
        if free:
            work(checkout)
