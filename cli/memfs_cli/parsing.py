"""Parsing a command line: docopt splits it, and the command's table of options checks and converts it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from docopt import DocoptExit, docopt

from memfs.errors import MemfsError, usage_error
from memfs_cli import compat
from memfs_cli.arguments import Arguments
from memfs_cli.catalog import Command
from memfs_cli.options import Option

# Docopt takes any word that starts with a dash for an option, and guesses at one that it does not know.
# These marks, which no real argument can hold, make it pass such a word on.
_TEXT, _UNKNOWN_FLAG = "\0", "\0\0"


def parse(command: Command, argv: Sequence[str]) -> Arguments | None:
    """Parse the words after a command's name. Returns None if help was asked for."""
    options = command.options
    known = {alias: option for option in options for alias in compat.flag_aliases(option.flag)}
    known |= {flag: option for option in options for flag in (option.short, option.flag) if flag}
    given, positional = _split(command, _marked(command, argv, known), known)
    for value in positional.values():
        for word in value if isinstance(value, list) else [value or ""]:
            if word.startswith(_UNKNOWN_FLAG):
                raise _unknown_flag(command, _unmarked(word).partition("=")[0])
    if "--help" in given:
        return None
    values = {name: _unmarked(value) for name, value in positional.items()}
    _check_positional(command, values)
    if missing := [option for option in options if option.required and not any(given.get(option.flag, ()))]:
        flags = ", ".join(option.flag for option in missing)
        wanted = " ".join(f"{option.flag} {option.placeholder}" for option in missing)
        raise usage_error(f"Missing {flags}, with no default.", f"Add {wanted}.")
    values |= {option.flag: option.value(given.get(option.flag, ())) for option in options}
    return Arguments(values, given, actor=None if "--actor" in command.without else values["--actor"])


def _split(
    command: Command, words: list[str], known: Mapping[str, Option]
) -> tuple[dict[str, list[str]], dict[str, Any]]:
    """Return the texts given for each option, and the positional arguments."""
    used = {flag: known[flag] for word in words if (flag := _flag_in(word, known))}
    # Docopt names no cause when a line does not fit. So its grammar lets each option repeat, and
    # arguments be missing or left over, and the table then says what is wrong.
    positional = " ".join(part for part in command.pattern.split() if "<" in part)
    described = "".join(f"  {flag} {option.placeholder}\n" for flag, option in used.items())
    grammar = f"Usage: memfs [options]... [{positional} <extra>...]\n\n{described}"
    try:
        parsed = docopt(grammar, words, default_help=False)
    except DocoptExit:
        raise _needs_value(command, known[words[-1]]) from None
    given: dict[str, list[str]] = {}
    for flag, option in used.items():
        if found := parsed.pop(flag):
            texts = found if option.placeholder else [""]
            if not flag.startswith("--"):
                # Docopt reads -l=5 as "=5".
                texts = [text.removeprefix("=") for text in texts]
            given.setdefault(option.flag, []).extend(_unmarked(texts))
    return given, parsed


def _marked(command: Command, argv: Sequence[str], known: Mapping[str, Option]) -> list[str]:
    """Mark each word that docopt must not take for a flag."""
    words: list[str] = []
    for position, word in enumerate(argv):
        if words and (option := known.get(words[-1])) and option.placeholder:
            if word in known and known[word].flag == word:
                raise _needs_value(command, option)
            words.append(_TEXT + word)
        elif word == "--":
            return words + [_TEXT + text for text in argv[position + 1 :]]
        elif word in known:
            words.append(word)
        elif word.startswith("-") and re.match(r"--[A-Za-z][\w-]*(=|$)|-[A-Za-z]\S*$", word):
            words.append(word if _flag_in(word, known) else _UNKNOWN_FLAG + word)
        else:
            words.append(_TEXT + word)
    return words


def _unmarked(value: Any) -> Any:
    return [*map(_unmarked, value)] if isinstance(value, list) else value and value.lstrip("\0")


def _flag_in(word: str, known: Mapping[str, Option]) -> str | None:
    """Return the known flag that a word is, alone or with its value attached."""
    flag = word.partition("=")[0] if word.startswith("--") else word[:2]
    return flag if flag in known and (flag == word or known[flag].placeholder) else None


def _check_positional(command: Command, values: Mapping[str, Any]) -> None:
    hint = f"For example: `{command.example}`. See `memfs {command.name} --help`."
    for name in command.pattern.replace("...", "").split():
        if name.startswith("<") and values[name] in (None, []):
            raise usage_error(f"`memfs {command.name}` needs {name}.", hint)
    if extra := values["<extra>"]:
        from memfs_cli.guesses import for_argument

        guess = for_argument(command, extra[0])
        quoting = " Put text with spaces in quotes." if "<" in command.pattern and not guess else ""
        raise usage_error(f"Unexpected argument '{extra[0]}'.{quoting}", _suggesting(guess) + hint)


def _suggesting(guess: str | None) -> str:
    return f"Did you mean {guess}? " if guess else ""


def _needs_value(command: Command, option: Option) -> MemfsError:
    from memfs_cli.guesses import as_value

    suggestion = _suggesting(as_value(command, option.flag.removeprefix("--")))
    return usage_error(f"{option.flag} needs a value.", f"{suggestion}See `memfs {command.name} --help`.")


def _unknown_flag(command: Command, typed: str) -> MemfsError:
    from memfs_cli.guesses import for_flag

    if any(typed == option.flag for option in command.options):
        return usage_error(f"{typed} takes no value.", f"Write just {typed}.")
    suggestion = _suggesting(for_flag(command, typed))
    message = f"`memfs {command.name}` has no option {typed}."
    return usage_error(message, f"{suggestion}`memfs {command.name} --help` lists them.")
