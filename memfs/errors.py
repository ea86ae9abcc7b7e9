"""The one exception that memfs raises on purpose."""

from collections.abc import Iterable


class MemfsError(Exception):
    """A request that memfs refuses or cannot finish.

    `code` is stable and meant for programs, `message` names the cause, and `hint` the next step.
    """

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}"


def usage_error(message: str, hint: str) -> MemfsError:
    return MemfsError("usage", message, hint)


def install_hint(extra: str) -> str:
    """Say how to add an extra. memfs is on no index, where its name alone could be someone else's package."""
    return (
        f"Install memfs again with it: `pip install '.[{extra}]'` in a checkout of memfs, or "
        f"`pip install 'agent-memfs[{extra}] @ git+URL'` with its repository's URL. "
        "If you used pipx, write `pipx install --force` for `pip install`."
    )


def nearest(word: str, choices: Iterable[str], *, cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, list(choices), n=1, cutoff=cutoff)), None)


def one_of(what: str, word: str, choices: Iterable[str]) -> str:
    """Return the choice that `word` spells, in any letter case, or refuse it with the nearest one."""
    known = list(choices)
    typed = word.strip().lower().replace("-", "_")
    for choice in known:
        if choice.replace("-", "_") == typed:
            return choice
    guess = nearest(typed, known)
    suggestion = f"Did you mean '{guess}'? " if guess else ""
    raise usage_error(f"Unknown {what} '{word}'.", f"{suggestion}Choose from: {', '.join(known)}.")
