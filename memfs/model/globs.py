"""Whether a path of the project's code falls under a memory's path or glob."""

import re
from collections.abc import Callable
from functools import lru_cache

EVERYTHING = frozenset((".", "*", "**", "**/*"))
# Patterns that single out no code.
UNSPECIFIC = EVERYTHING | {"**/*.*"}

# Patterns come from cloned repositories too. One past these limits matches only itself.
_MAX_CHARS = 1024
_MAX_EXPANSIONS = 256

_first_special = re.compile(r"[*?\[{\\]").search
_last_special = re.compile(r"[*?\]}\\/][^*?\]}\\/]*$").search


def matches(pattern: str, path: str) -> bool:
    """Both are relative to the project's root.

    Braces and `**` work, a folder covers what is below it, a pattern with no slash but a final one
    matches at any depth, and a leading slash ties it to the root.
    """
    anchored = "/" in pattern.rstrip("/")
    pattern, path = _plain(pattern), _plain(path)
    # Tried before any wildcard is, since `app/[id]/page.tsx` is a real name.
    if pattern in (".", "**") or f"{path}/".startswith(f"{pattern.removesuffix('/**')}/"):
        return bool(pattern)
    special = _first_special(pattern)
    if not special:
        return not anchored and f"/{pattern}/" in f"/{path}/"
    # Most patterns fail on their literal start or end, and loading wcmatch takes a fifth of a command.
    ending = _last_special(pattern)
    if (anchored and not path.startswith(pattern[: special.start()].rstrip("/"))) or (
        ending and f"{ending[0][1:]}/" not in f"{path}/"
    ):
        return False
    return len(pattern) <= _MAX_CHARS and _compiled(pattern if anchored else f"**/{pattern}")(path)


def literal_start(pattern: str) -> str:
    """The folders before the first wildcard: `src/db` for `src/db/*.py`; all of a plain path."""
    pattern = _plain(pattern)
    special = _first_special(pattern)
    return pattern[: special.start()].rpartition("/")[0] if special else pattern


def longest_literal(pattern: str) -> str:
    """The longest piece of a pattern that every path which it matches must hold."""
    return max(re.split(r"[*?/\\]|\[.*\]|\{.*\}", _plain(pattern)[:_MAX_CHARS]), key=len)


def _plain(path: str) -> str:
    return path.removeprefix("./").strip("/")


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Callable[[str], bool]:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX | glob.CASE
    try:
        return glob.compile([pattern, f"{pattern}/**"], flags=flags, limit=2 * _MAX_EXPANSIONS).match
    # The exception for too many expansions is private to wcmatch.
    except Exception:
        return lambda _: False
