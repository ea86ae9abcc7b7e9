"""Changing a file that is someone's only copy."""

import os
import stat
from contextlib import suppress

from memfs.system.files import TEMPORARY, create_file, remove_file


def rewrite_file(path: str, data: bytes, mode: int = 0o666) -> None:
    """Whole or not at all, and durable. A file that exists keeps its mode, and `mode` is for a new one."""
    temporary = f"{os.path.dirname(path) or '.'}/{TEMPORARY}"
    kept = stat.S_IMODE(os.lstat(path).st_mode) if os.path.lexists(path) else None
    remove_file(temporary)
    create_file(temporary, data, mode if kept is None else kept, durable=True)
    try:
        if kept is not None:
            # The umask may have taken bits away. Once the file is in place, no later run would know.
            os.chmod(temporary, kept)
        os.replace(temporary, path)
    except OSError:
        with suppress(OSError):
            os.unlink(temporary)
        raise
