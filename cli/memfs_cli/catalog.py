"""The commands: one module each under `commands/`, and a package for those of two words.

A module has `USAGE` (docopt), `run(arguments)` and `show(result)`. A module or package at the top also has
`GROUP`, its place in the help; a package may name the `DEFAULT` among its commands. `JSON_NAME` replaces a
command's name in its JSON. A result with a `failure()` is printed, and then fails with what that returns.
"""

import os
import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from memfs.errors import nearest, usage_error

_PACKAGE = f"{__package__}.commands"
_FOLDER = f"{os.path.dirname(__file__)}/commands"
_COMMON_OPTIONS = {
    "--project": "  -p, --project=NAME    The project's id or name, if it is not the one that you are in.\n",
    "--actor": "  --actor=ACTOR         Who acts, such as human:ana or agent:codex.\n",
    "--json": "  -j, --json            Print one JSON object.\n",
    "--help": "  -h, --help            Show this help.\n",
}
_SCOPE_KEY = "  --scope-key=KEY       Which mounted team or org store, if there are several.\n"
# Other tools' spellings of our commands.
ALIASES: dict[tuple[str, ...], tuple[str, ...]] = {
    ("admin", "memory"): (),
    ("blame",): ("correct",),
    ("dry-run", "memory", "carry"): ("bridge", "carry", "--dry-run"),
    **{("memory", word): ("bridge", word) for word in ("carry", "recall", "search")},
    ("memory",): ("history",),
}


class Option(NamedTuple):
    short: str
    flag: str
    takes_value: bool
    description: str


class Command(NamedTuple):
    name: str
    module: ModuleType

    @property
    def usage(self) -> str:
        """With the options that all commands share, less those in the module's `WITHOUT`."""
        before, examples = self.module.USAGE.split("\nExample", 1)
        skipped = getattr(self.module, "WITHOUT", ())
        common = [
            line
            for flag, line in _COMMON_OPTIONS.items()
            if f" {flag}=" not in before and flag not in skipped
        ]
        if "\n  --scope" in before and " --scope-key=" not in before and "--scope-key" not in skipped:
            common.insert(0, _SCOPE_KEY)
        heading = "" if "\nOptions:" in before else "\nOptions:\n"
        return f"{before}{heading}{''.join(common)}\nExample{examples}"

    @property
    def options(self) -> list[Option]:
        listed = self.usage.partition("\nOptions:")[2].partition("\nExample")[0]
        found = re.findall(r"(?m)^  (?:(-\w), )?(--[\w-]+)(=\S*)? *(.*)", listed)
        return [Option(short, flag, bool(value), description) for short, flag, value, description in found]


def names_in(*words: str) -> dict[str, str]:
    """Module names by the word that calls each."""
    modules = [
        name.removesuffix(".py") for name in os.listdir("/".join([_FOLDER, *words])) if name[0] not in "_."
    ]
    return {module.rstrip("_").replace("_", "-"): module for module in sorted(modules)}


def load(*modules: str) -> ModuleType:
    return import_module(".".join([_PACKAGE, *modules]))


def commands() -> Iterator[Command]:
    for word, module in names_in().items():
        yield from commands_under(word, module)


def listed_commands() -> list[Command]:
    """Without those that only other programs call."""
    return [
        command
        for word, name in names_in().items()
        if load(name).GROUP
        for command in commands_under(word, name)
    ]


def commands_under(word: str, module: str) -> list[Command]:
    top = load(module)
    if hasattr(top, "USAGE"):
        return [Command(word, top)]
    return [_second(word, module, second) for second in names_in(module)]


def find(argv: Sequence[str]) -> tuple[Command | str, list[str]]:
    """The command and its arguments or, if it names none, the help to print."""
    flags, words = _leading_flags(argv)
    if words[:1] == ["help"]:
        flags, words = ["--help"], words[1:]
    if words[:2] == ["memory", "show"] and any(word.partition("=")[0] == "--repo" for word in words):
        words[0] = "bridge"
    for spelling, ours in ALIASES.items():
        if tuple(words[: len(spelling)]) == spelling:
            words = [*ours, *words[len(spelling) :]]
    if not words:
        from memfs_cli.help import overview

        if strange := set(flags) - {"-h", "--help"}:
            raise usage_error(f"'{min(strange)}' needs a command.", "`memfs --help` lists them.")
        return overview(), []
    word, *rest = words
    module = _named(word, names_in(), "memfs")
    top = load(module)
    if hasattr(top, "USAGE"):
        return Command(word, top), [*flags, *rest]
    more_flags, rest = _leading_flags(rest)
    flags += more_flags
    default = getattr(top, "DEFAULT", None)
    if rest and (rest[0] in names_in(module) or not (default or rest[0].startswith("-"))):
        return _second(word, module, rest[0]), [*flags, *rest[1:]]
    if default:
        return _second(word, module, default), [*flags, *rest]
    if "--help" in flags or "-h" in flags:
        from memfs_cli.help import family

        return family(commands_under(word, module)), []
    raise usage_error(f"`memfs {word}` needs a second word.", f"Choose from: {', '.join(names_in(module))}.")


def _second(word: str, module: str, second: str) -> Command:
    name = word if second == getattr(load(module), "DEFAULT", None) else f"{word} {second}"
    return Command(name, load(module, _named(second, names_in(module), f"memfs {word}")))


def _named(word: str, known: dict[str, str], under: str) -> str:
    if word in known:
        return known[word]
    guess = nearest(word.lower(), known)
    suggestion = f"Did you mean `{under} {guess}`? " if guess else ""
    raise usage_error(f"Unknown command '{word}'.", f"{suggestion}`{under} --help` lists them.")


def _leading_flags(argv: Sequence[str]) -> tuple[list[str], list[str]]:
    """The shared options may also come before a command's name."""
    count = 0
    while count < len(argv) and argv[count].partition("=")[0] in (*_COMMON_OPTIONS, "-j", "-h", "-p"):
        count += 2 if argv[count] in ("--project", "-p", "--actor") else 1
    return list(argv[:count]), list(argv[count:])
