"""The commands: one module each under `commands/`, and a package for those of two words.

A module has `USAGE` (its help, which declares its options) and `show(result)`. One with no arguments needs
no usage line. The command calls the method of `Workspace` that is named like the module, such as `task_add`,
with its arguments in order and its options as keywords; a module that needs more has `run(arguments)`.
`WITHOUT` names the shared options that it lacks. With `JSON_KEY`, the JSON has the result under that key, in
place of its fields. A result with a `failure()` is printed, and then fails with what that returns.

A module or package at the top also has `GROUP`, its place in `memfs help all`. A package may give its
commands `show` and `WITHOUT`, name the `DEFAULT` among them, and name a `LIBRARY` to call in place of the
workspace. One with no default has `ABOUT`, which opens its help, and may have an `EXAMPLE`. With a
`SUMMARY`, that is all that `memfs help all` says of it.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from memfs.errors import nearest, usage_error
from memfs_cli import compat
from memfs_cli.arguments import Arguments
from memfs_cli.options import Option, read_options

_PACKAGE = f"{__package__}.commands"
_FOLDER = f"{os.path.dirname(__file__)}/commands"
COMMON_OPTIONS = {
    "--project": "  -p, --project=NAME    The project's id or name, if it is not the one that you are in.\n",
    "--actor": "  --actor=ACTOR         Who acts, such as human:ana or agent:codex.\n",
    "--json": "  -j, --json            Print one JSON object.\n",
    "--help": "  -h, --help            Show this help.\n",
}
SCOPE_KEY = "  --scope-key=KEY       Which mounted team or org store, if there are several.\n"
GATE_OPTIONS = """\
  --allow=RULE          Override one rule of the policy gate. For people only, and audited.
  --reason=TEXT         Why, for the audit trail.
"""
# Words that a newcomer tries, for which the nearest spelling would be a wrong guess.
_LIKELY_MEANT = {
    **dict.fromkeys(("add", "create", "new", "save"), "remember"),
    **dict.fromkeys(("delete", "forget", "remove", "rm"), "tombstone"),
    **dict.fromkeys(("find", "query", "recall"), "search"),
    **dict.fromkeys(("erase", "purge", "redact"), "correct ID --action redact"),
    **dict.fromkeys(("html", "serve", "site", "ui", "web"), "export html"),
    **dict.fromkeys(("-v", "version"), "--version"),
    "get": "show",
    "update": "edit",
}


class Command(NamedTuple):
    name: str
    module: ModuleType

    def declared(self, name: str, default: Any = None) -> Any:
        """Return what the module or, failing that, its package defines under this name."""
        package = import_module(self.module.__name__.rpartition(".")[0])
        return getattr(self.module, name, getattr(package, name, default))

    def function(self, workspace: Callable[[], object]) -> Any:
        """Return what a command with no `run` calls. `workspace` is opened only if it is needed."""
        path = self.module.__name__.removeprefix(f"{_PACKAGE}.").split(".")
        if library := self.declared("LIBRARY"):
            return getattr(import_module(library), path[-1])
        return getattr(workspace(), "_".join(path))

    def run(self, arguments: Arguments) -> Any:
        if hasattr(self.module, "run"):
            return self.module.run(arguments)
        return self.function(lambda: arguments.workspace)(*arguments.positional(), **arguments.options())

    @property
    def without(self) -> Sequence[str]:
        return tuple(self.declared("WITHOUT", ()))

    @property
    def usage(self) -> str:
        """The module's help, with the options that it shares with other commands."""
        own, examples = self.module.USAGE.split("\nExample", 1)
        without = self.without
        if "\nUsage:" not in own:
            summary, _, rest = own.partition("\n")
            own = f"{summary}\n\nUsage:\n  memfs {self.name} [options]\n{rest}"
        if "\nOptions:" not in own:
            own += "\nOptions:\n"
        if "[--allow=RULE]" in own:
            own += GATE_OPTIONS
        if "\n  --scope" in own and "--scope-key" not in without:
            own += SCOPE_KEY
        shared = "".join(line for flag, line in COMMON_OPTIONS.items() if flag not in without)
        return f"{own}{shared}\nExample{examples}"

    @property
    def own_usage(self) -> str:
        """The help without the options that many commands share."""
        usage = self.usage
        for line in (*COMMON_OPTIONS.values(), SCOPE_KEY, GATE_OPTIONS):
            usage = usage.replace(line, "")
        return usage.replace("\nOptions:\n\n", "\n")

    @property
    def example(self) -> str:
        return self.usage.partition("\nExample")[2].splitlines()[1].strip()

    @property
    def pattern(self) -> str:
        """The usage line from `[options]` on."""
        usage = self.usage
        return " ".join(usage[usage.index("[options]") :].partition("\n\n")[0].split())

    @property
    def options(self) -> list[Option]:
        return read_options(self.usage.partition("\nExample")[0])


def names_in(*words: str) -> dict[str, str]:
    """Map each command word to the name of its module."""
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
    """Return the commands, less those that only other programs call."""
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


def find(argv: Sequence[str]) -> tuple[Command | list[Command], list[str]]:
    """Return the command and its arguments or, for help, a family of commands: an empty one for all."""
    flags, words = _leading_flags(argv)
    if words[:1] == ["help"]:
        flags, words = ["--help"], words[1:]
    words = compat.expand_aliases(words)
    if not words:
        if strange := set(flags) - {"-h", "--help"}:
            raise usage_error(f"'{min(strange)}' needs a command.", "`memfs --help` lists them.")
        return [], []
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
        return commands_under(word, module), []
    hint = f"Choose from: {', '.join(names_in(module))}. `memfs {word} --help` explains them."
    raise usage_error(f"`memfs {word}` needs a second word.", hint)


def _second(word: str, module: str, second: str) -> Command:
    name = word if second == getattr(load(module), "DEFAULT", None) else f"{word} {second}"
    return Command(name, load(module, _named(second, names_in(module), f"memfs {word}")))


def _named(word: str, known: dict[str, str], under: str) -> str:
    if word in known:
        return known[word]
    guess = (under == "memfs" and _LIKELY_MEANT.get(word.lower())) or nearest(word.lower(), known)
    suggestion = f"Did you mean `{under} {guess}`? " if guess else ""
    listing = "memfs help all" if under == "memfs" else f"{under} --help"
    raise usage_error(f"Unknown command '{word}'.", f"{suggestion}`{listing}` lists the commands.")


def _leading_flags(argv: Sequence[str]) -> tuple[list[str], list[str]]:
    """Split off the shared options, which may also come before a command's name."""
    count = 0
    while count < len(argv) and argv[count].partition("=")[0] in (*COMMON_OPTIONS, "-j", "-h", "-p"):
        count += 2 if argv[count] in ("--project", "-p", "--actor") else 1
    return list(argv[:count]), list(argv[count:])
