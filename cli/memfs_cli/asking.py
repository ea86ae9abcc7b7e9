"""Text and answers from the user: stdin, a file, an editor, a key."""

import os
import sys
from typing import BinaryIO

from memfs.errors import MemfsError, usage_error
from memfs.model.content import body_too_large
from memfs.model.limits import MAX_BODY_BYTES
from memfs.model.text import not_utf8
from memfs_cli import terminal

# Room for a BOM and CRLF line ends, which the limit does not count.
_MOST_READ = 2 * MAX_BODY_BYTES + 8


def at_terminal() -> bool:
    return os.isatty(0) and os.isatty(2)


def body_from(typed: str | None, file: str | None, *, piped: bool = True) -> str | None:
    """The body as an argument, in a file or, failing both, on stdin. None if there is none."""
    if typed is not None and file is not None:
        raise usage_error("The body was given twice.", "Leave out --content-file or the text.")
    if "-" in (typed, file) or (piped and typed is None and file is None and not os.isatty(0)):
        return _read(sys.stdin.buffer, "The input") or None
    if file is None:
        return typed
    with open(file, "rb") as stream:
        return _read(stream, f"'{file}'")


def edited(text: str) -> str:
    """The text after $EDITOR. A folder of its own takes the editor's swap and backup files with it."""
    import shlex
    import subprocess
    import tempfile

    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with tempfile.TemporaryDirectory(prefix="memfs-") as scratch:
        path = f"{scratch}/memory.md"
        with open(path, "wb") as draft:
            draft.write(text.encode() + b"\n")
        if subprocess.run(f"{editor} {shlex.quote(path)}", shell=True).returncode != 0:
            raise MemfsError(
                "cancelled", f"The editor, {editor}, failed. Nothing was changed.", "Check $EDITOR."
            )
        return body_from(None, path) or ""


def confirm(question: str) -> None:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise MemfsError("cancelled", "Nothing was changed.", "Answer 'y' to go ahead.")


def key(prompt: str, choices: str) -> str:
    """One of `choices`, with no Enter. The last is what end of input means."""
    from memfs.system.posix import read_key

    while (pressed := read_key(lambda: terminal.tell(prompt)).lower()) not in choices + "\x04":
        pass
    return pressed if pressed and pressed in choices else choices[-1]


def _read(stream: BinaryIO, subject: str) -> str:
    data = stream.read(_MOST_READ + 1)
    if len(data) > _MOST_READ:
        raise body_too_large()
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").lstrip("\n").rstrip()
    except UnicodeDecodeError:
        raise not_utf8(subject) from None
