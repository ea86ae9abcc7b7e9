"""Shell completion, derived from the commands and their usage texts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from memfs.model.lifecycle import LIFECYCLE
from memfs.model.vocabulary import PRIORITIES, STATUSES, TASK_STATUSES, TYPES
from memfs.setup.conventions import AGENTS
from memfs.store.scopes import SCOPES
from memfs_cli import catalog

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

# What the usage texts have no room to list. The first key that a command and its flag end in counts.
_UNLISTED: dict[str, Iterable[str]] = {
    "correct --action": LIFECYCLE,
    "task list --status": TASK_STATUSES,
    "list --status": STATUSES,
    "--task-status": TASK_STATUSES,
    "--priority": PRIORITIES,
    "--type": TYPES,
    "scope": SCOPES,
}
_ARGUMENTS: dict[str, Iterable[str]] = {"setup": AGENTS, "completion": SHELLS}
# Such as "build, plan or review", at the start of a description or after its colon.
_CHOICES = r"(?:^|: )((?:[a-z_-]+, )*[a-z_-]+ or [a-z_-]+)(?:\.| \[)"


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


def _values() -> Iterator[tuple[str, list[str]]]:
    """After a flag that takes a value: its choices or, with none, nothing, which leaves file names."""
    for command in sorted(catalog.listed_commands(), key=lambda command: -len(command.name)):
        for short, flag, _, description in (option for option in command.options if option.takes_value):
            if listed := re.search(_CHOICES, description):
                choices = re.split(", | or ", listed[1])
            else:
                unlisted = (
                    words for end, words in _UNLISTED.items() if f"{command.name} {flag}".endswith(end)
                )
                choices = [*next(unlisted, ())]
            for spelling in filter(None, (short, flag)):
                yield f"{command.name} *{spelling} ", choices


def _words_after() -> Iterator[tuple[str, list[str]]]:
    """The longest beginnings first, since the first to match wins."""
    after = defaultdict(list, {name: [*words] for name, words in _ARGUMENTS.items()})
    for command in catalog.listed_commands():
        first, _, second = command.name.partition(" ")
        after[""].append(first)
        after[first] += [second] * bool(second)
        after[command.name] += [option.flag for option in command.options]
    for typed in sorted(after, key=len, reverse=True):
        yield f"{typed} *" if typed else " ", sorted(set(after[typed]))
