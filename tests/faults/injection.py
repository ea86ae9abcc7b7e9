"""Counts the steps by which this process writes, and makes one of them go wrong.

A full disk stays full, so clean-up that needs space fails too. A denial is of that one step.
"""

import builtins
import errno
import io
import os
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import contextmanager

FAULTS = ("kill", "full", "denied")
# Whether to try every step, as `make faults` does, and not a sample.
EXHAUSTIVE = os.environ.get("PYTEST_FAULTS") == "all"
_ERRORS = {"full": errno.ENOSPC, "denied": errno.EACCES}
_SQLITE_ERRORS = {
    errno.ENOSPC: (sqlite3.SQLITE_FULL, "database or disk is full"),
    errno.EACCES: (sqlite3.SQLITE_READONLY, "attempt to write a readonly database"),
}
CAUSES = {fault: (os.strerror(code), _SQLITE_ERRORS[code][1]) for fault, code in _ERRORS.items()}

# Python reports these however they are called, through shutil, pathlib and tempfile too.
_EVENTS = {
    f"os.{name}"
    for name in ("chmod", "link", "mkdir", "remove", "rename", "rmdir", "symlink", "truncate", "utime")
}
_NEED_NO_SPACE = {"chmod", "fsync", "remove", "rename", "rmdir", "utime"}
# Any other git command counts as a write.
_GIT_READS = {
    *("cat-file", "check-ignore", "diff", "diff-tree", "for-each-ref", "log", "ls-files", "ls-remote"),
    *("ls-tree", "merge-base", "rev-list", "rev-parse", "status", "symbolic-ref", "var"),
    *("diff-index", "grep"),
    *("--get", "--get-regexp", "--show-current", "get-url", "remote.origin.url"),
}
_open, _write, _run, _connect = io.open, os.write, subprocess.run, sqlite3.connect
_armed = None


class _Countdown:
    def __init__(self, fault, at, log):
        self.fault, self.at, self.log = fault, at, log
        self.count = 0

    def step(self, name, path, partly):
        number, self.count = self.count, self.count + 1
        _write(self.log, os.fsencode(f"{name} {path}\n"))
        # A pipe to git is never full or forbidden.
        if self.fault is None or number < self.at or (name == "pipe" and self.fault != "kill"):
            return
        if number == self.at and self.fault != "denied":
            partly()
        if self.fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if number == self.at or (self.fault == "full" and name not in _NEED_NO_SPACE):
            code = _ERRORS[self.fault]
            raise OSError(code, os.strerror(code), *[path] * bool(path))


@contextmanager
def armed(fault, at, log):
    """Each step is named on a line of the descriptor `log`. With no fault, they are only counted."""
    global _armed
    _armed = _Countdown(fault, at, log)
    try:
        yield
    finally:
        _armed = None


def install():
    """For good, since an audit hook cannot be removed."""
    sys.addaudithook(_audit)
    builtins.open = io.open = _opening
    os.write = _writing
    # A kill loses nothing that the kernel holds, so the real sync would only cost time.
    os.fsync = lambda _: _step("fsync")
    subprocess.run = _running
    sqlite3.connect = _connecting


def _step(name, path="", partly=lambda: None):
    if _armed:
        _armed.step(name, path, partly)


def _audit(event, arguments):
    if event == "open":
        path, _, flags = arguments
        if flags & (os.O_WRONLY | os.O_RDWR) and not isinstance(path, int) and path != os.devnull:
            _step("open", os.fsdecode(path))
    elif event in _EVENTS and not _changes_nothing(event, arguments):
        _step(event.removeprefix("os."), os.fsdecode(arguments[event in ("os.rename", "os.link")]))


def _changes_nothing(event, arguments):
    if event == "os.mkdir":
        return os.path.lexists(arguments[0])
    return event == "os.remove" and os.path.isabs(arguments[0]) and not os.path.lexists(arguments[0])


def _opening(file, mode="r", *arguments, **options):
    """The writes of a file object pass unseen, so they are one step, taken while the file is still empty."""
    opened = _open(file, mode, *arguments, **options)
    if set(mode) & set("wax+") and not isinstance(file, int):
        try:
            _step("write")
        except OSError:
            opened.close()
            raise
    return opened


def _writing(descriptor, data):
    name = "pipe" if stat.S_ISFIFO(os.fstat(descriptor).st_mode) else "write"
    _step(name, partly=lambda: _write(descriptor, data[: len(data) // 2]))
    return _write(descriptor, data)


def _running(command, **options):
    if command[0] == "git" and _GIT_READS.isdisjoint(command):
        try:
            _step("git", " ".join(command[3:]).partition("\n")[0])
        except OSError as error:
            said = f"fatal: unable to write a file: {error.strerror}\n"
            return subprocess.CompletedProcess(command, 128, b"", said.encode())
    return _run(command, **options)


class _Database(sqlite3.Connection):
    """A transaction is one step. That it is all or nothing is SQLite's business."""

    def __enter__(self):
        self.before = self.total_changes
        return super().__enter__()

    def __exit__(self, kind, *rest):
        if kind is None and self.total_changes != self.before:
            try:
                _step("commit")
            except OSError as error:
                self.rollback()
                code, words = _SQLITE_ERRORS[error.errno]
                failure = sqlite3.OperationalError(words)
                failure.sqlite_errorcode = code
                raise failure from None
        return super().__exit__(kind, *rest)


def _connecting(path, **options):
    return _connect(path, factory=sqlite3.Connection if path == ":memory:" else _Database, **options)
