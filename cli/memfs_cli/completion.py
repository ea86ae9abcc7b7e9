"""Shell completion, derived from the commands and their options."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from memfs.bridge.entry import SHARED_VISIBILITIES
from memfs.bridge.layout import ROLES
from memfs.history.episode import OUTCOMES, SOURCE_KINDS
from memfs.model.lifecycle import LIFECYCLE
from memfs.model.vocabulary import PRIORITIES, STATUSES, TASK_STATUSES, TYPES
from memfs.outputs.formats import AGENT_FORMATS
from memfs.recall.context import INTENTS
from memfs.recall.precheck import SEVERITIES
from memfs.setup.conventions import AGENTS
from memfs.store.scopes import SCOPES
from memfs_cli import catalog
from memfs_cli.options import Option

# The words so far pick a list; anything else completes as a file name.
_SCRIPTS = {
    "bash": """\
_memfs() {{
    local choices typed="${{COMP_WORDS[*]:1:COMP_CWORD-1}} " word="${{COMP_WORDS[COMP_CWORD]}}"
    case "${{typed/% = / }}" in
{cases}
    esac
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}}
complete -o default -F _memfs memfs
""",
    "zsh": """\
_memfs() {{
    local typed="${{words[2,CURRENT-1]}} " choices
    case "$typed" in
{cases}
    esac
    compadd -- ${{=choices}} || _files
}}
compdef _memfs memfs
""",
    "fish": """\
function __memfs_words
    set -l typed (commandline -opc)[2..]
    switch "$typed "
{cases}
    end
end
complete -c memfs -f -a '(__memfs_words)'
complete -c memfs -F -n 'not __memfs_words | string match -qv -- "-*"'
""",
}
SHELLS = tuple(_SCRIPTS)

# The words that a placeholder stands for: in one command, or else in any. The library checks them.
_CHOICES: dict[str, Iterable[str]] = {
    "correct ACTION": LIFECYCLE,
    "export LIST": TASK_STATUSES,
    "export agents FORMAT": AGENT_FORMATS,
    "history list KIND": SOURCE_KINDS,
    "init SCOPE": ("project", "private"),
    "list STATUS": STATUSES,
    "CLASS": SHARED_VISIBILITIES,
    "INTENT": INTENTS,
    "KIND": ("personal", "repo", "project", "team", "org"),
    "OUTCOME": OUTCOMES,
    "PRIORITY": PRIORITIES,
    "ROLE": ROLES,
    "SCOPE": SCOPES,
    "SEVERITY": SEVERITIES,
    "STATUS": TASK_STATUSES,
    "TREE": ("bridge", "bridge-registry", "worktree"),
    "TYPE": TYPES,
    "WHO": ("private", "repo", "team", "org", "public"),
}
_ARGUMENTS: dict[str, Iterable[str]] = {"setup": AGENTS, "completion": SHELLS}


def script(shell: str) -> str:
    cases = []
    for pattern, words in (*_values(), *_words_after()):
        listed = " ".join(words)
        if shell == "fish":
            cases.append(f"        case '{pattern}'\n            string split -n ' ' -- '{listed}'")
        else:
            quoted = "*".join(f'"{part}"' if part else "" for part in pattern.split("*"))
            cases.append(f'        {quoted}) choices="{listed}" ;;')
    return _SCRIPTS[shell].format(cases="\n".join(cases))


def choices(command: catalog.Command, option: Option) -> list[str]:
    """List the words that an option takes. Empty if it takes any text."""
    return [*(_CHOICES.get(f"{command.name} {option.placeholder}") or _CHOICES.get(option.placeholder, ()))]


def _values() -> Iterator[tuple[str, list[str]]]:
    """Yield the choices after each flag that takes a value. With none, file names complete."""
    for command in sorted(catalog.listed_commands(), key=lambda command: -len(command.name)):
        for option in (option for option in command.options if option.placeholder):
            for spelling in filter(None, (option.short, option.flag)):
                yield f"{command.name} *{spelling} ", choices(command, option)


def _words_after() -> Iterator[tuple[str, list[str]]]:
    """Yield the words that can follow each command: the longest first, since the first to match wins."""
    after = defaultdict(list, {name: [*words] for name, words in _ARGUMENTS.items()})
    for command in catalog.listed_commands():
        first, _, second = command.name.partition(" ")
        after[""].append(first)
        after[first] += second.split()
        after[command.name] += [option.flag for option in command.options]
    for typed in sorted(after, key=len, reverse=True):
        yield f"{typed} *" if typed else " ", sorted(set(after[typed]))
