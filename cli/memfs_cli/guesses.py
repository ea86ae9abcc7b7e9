"""What a word that a command does not take was probably meant to be."""

from memfs.errors import nearest
from memfs_cli import catalog
from memfs_cli.catalog import Command
from memfs_cli.completion import choices

# Short words share a few letters by chance, as "open" and "json" do.
_ALIKE = 0.7


def for_flag(command: Command, typed: str) -> str | None:
    word = typed.lstrip("-").lower()
    names = [option.flag.removeprefix("--") for option in command.options]
    longer = [name for name in names if name.startswith(word)]
    if not longer and (other := _as_command(command, word) or as_value(command, word)):
        return other
    name = longer[0] if longer else nearest(word, names, cutoff=_ALIKE)
    return name and f"--{name}"


def for_argument(command: Command, typed: str) -> str | None:
    word = typed.lower()
    if other := _as_command(command, word):
        return other
    # After a text, a stray word is more likely the rest of that text.
    if "<title>" in command.pattern:
        return None
    takes_output = any(option.flag == "--output" for option in command.options)
    return as_value(command, word) or (f"`--output {typed}`" if takes_output else None)


def as_value(command: Command, word: str) -> str | None:
    """Find the option that takes this word, as `--scope` takes "private"."""
    options = (option for option in command.options if word in choices(command, option))
    return next((f"`{option.flag} {word}`" for option in options), None)


def _as_command(command: Command, word: str) -> str | None:
    """Find the longer command that this word would make, as "html" does after `export`."""
    module = catalog.names_in().get(command.name)
    family = [each.name for each in catalog.commands_under(command.name, module)] if module else []
    seconds = [name.partition(" ")[2] for name in family if " " in name]
    second = nearest("html" if word == "site" else word, seconds, cutoff=_ALIKE)
    return second and f"`memfs {command.name} {second}`"
