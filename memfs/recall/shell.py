"""A shell command as its steps: what each runs, and which files it reads or writes. Nothing is run."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

_MAX_STEPS = 64
_MAX_DEPTH = 3

_TOKEN = r"""(?x)
    (?P<comment>\#[^\n]*) | (?P<redirect>[\d&]?(?:>>?[&|]?|<+&?)) | (?P<operator>[;&|\n()`]+|\$\()
  | (?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\$(?!\()|[^\s;&|<>()`'"\\$])+
"""
_QUOTED = r"""(?s)'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)"""
_HERE_DOCUMENT = r"""(?s)(?<!<)<<-? ?['"]?(\w+)['"]?([^\n]*)\n.*?(?:\n\s*\1\b|\Z)"""

# What stands before the program that matters.
_WRAPPERS = frozenset(
    [
        "!",
        "{",
        "}",
        "if",
        "then",
        "else",
        "elif",
        "do",
        "while",
        "until",
        "time",
        "sudo",
        "doas",
        "env",
        "nice",
        "nohup",
        "exec",
        "command",
        "xargs",
        "timeout",
        "watch",
        "npx",
        "bunx",
        "pnpx",
        "uvx",
    ]
)
_RUNNERS = frozenset(
    ["uv run", "poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "python -m", "python3 -m"]
)
_SHELLS = frozenset(["sh", "bash", "zsh", "dash"])
_INTERPRETERS = _SHELLS | {"python", "python3", "node", "ruby", "source", "."}
# Programs whose argument is a command of its own.
_CLIENTS = _SHELLS | {"ssh", "eval", "psql", "mysql", "sqlite3", "sqlcmd"}
# Flags whose value is neither a subcommand nor an operand.
_VALUED = {
    "git": ("-C", "-c", "-m", "--git-dir"),
    "docker": ("-f", "-p", "--file", "--profile", "--env-file", "--context"),
    "kubectl": ("-n", "--namespace", "--context"),
    "make": ("-C", "-f"),
    "npm": ("--prefix", "-w"),
    "pnpm": ("--filter", "-C"),
    "aws": ("--profile", "--region"),
    "sudo": ("-u",),
}
_LOOKS = frozenset(
    [
        "ls",
        "tree",
        "find",
        "fd",
        "pwd",
        "cd",
        "pushd",
        "popd",
        "echo",
        "printf",
        "which",
        "type",
        "whoami",
        "date",
        "stat",
        "file",
        "du",
        "df",
        "wc",
        "ps",
        "true",
        "false",
        "test",
        "[",
        "[[",
        "sleep",
        "export",
        "set",
        "printenv",
        "uname",
        "basename",
        "dirname",
        "realpath",
        "readlink",
        "for",
        "done",
        "fi",
        "tr",
        "sort",
        "uniq",
        "cut",
    ]
)
_READS = frozenset(
    [
        "cat",
        "head",
        "tail",
        "less",
        "more",
        "nl",
        "bat",
        "sed",
        "awk",
        "grep",
        "egrep",
        "rg",
        "ag",
        "diff",
        "cmp",
        "jq",
        "yq",
        "xxd",
        "od",
    ]
)
_GIT_READS = frozenset(
    [
        "status",
        "diff",
        "log",
        "show",
        "blame",
        "grep",
        "ls-files",
        "ls-tree",
        "rev-parse",
        "describe",
        "shortlog",
    ]
)
# These list, if they are given nothing to act on.
_GIT_LISTS = frozenset(["branch", "tag", "remote", "reflog"])
_WRITES = frozenset(
    ["rm", "rmdir", "mv", "tee", "touch", "truncate", "chmod", "chown", "unlink", "shred", "patch"]
)
_COPIES = frozenset(["cp", "mv", "ln", "install", "rsync"])
_GIT_WRITES = frozenset(["rm", "mv", "checkout", "restore", "clean"])
_FIND_WRITES = frozenset(["-delete", "-exec", "-execdir"])


class Step(NamedTuple):
    # Without its folder.
    program: str
    # Subcommands and operands.
    words: list[str]
    # Without their values.
    flags: list[str]
    # Files, with the folder that it runs in.
    written: Sequence[str] = ()
    named: Sequence[str] = ()
    # It changes nothing, apart from what it redirects into.
    only_reads: bool = False
    # Changing files is all that it does.
    edits: bool = False


def steps_of(command: str, folder: str = "", depth: int = 0) -> list[Step]:
    # Most events have no command, and are spared compiling the patterns.
    if not command:
        return []
    steps: list[Step] = []
    for words, targets in _simple_commands(command):
        step = _step(words)
        written = _from(folder, step.written)
        if step.program in _COPIES and written and os.path.isdir(written[-1]):
            written[-1:] = _from(written[-1], [*map(os.path.basename, step.words[:-1])])
        written += _from(folder, targets)
        steps.append(step._replace(written=written, named=_from(folder, step.named)))
        if step.program in ("cd", "pushd") and step.words:
            (folder,) = _from(folder, step.words[:1])
        if step.program in _CLIENTS and depth < _MAX_DEPTH:
            steps += [inner for word in words if " " in word for inner in steps_of(word, folder, depth + 1)]
        if len(steps) >= _MAX_STEPS:
            break
    return steps


def _from(folder: str, paths: Sequence[str]) -> list[str]:
    return [os.path.normpath(os.path.join(folder, os.path.expanduser(path))) for path in paths if path]


def _simple_commands(command: str) -> Iterator[tuple[list[str], list[str]]]:
    """Split a command line into each command's words, and the files that it redirects into."""
    if "<<" in command:
        command = re.sub(_HERE_DOCUMENT, r"\2", command)
    words: list[str] = []
    targets: list[str] = []
    redirect = ""
    for token in re.finditer(_TOKEN, command.replace("\\\n", " ") + "\n"):
        if token["operator"]:
            if words or targets:
                yield words, targets
            words, targets, redirect = [], [], ""
        elif token["redirect"]:
            redirect = token[0]
        elif not token["comment"]:
            word = re.sub(_QUOTED, r"\1\2\3", token[0]) if {*token[0]} & {*"'\"\\"} else token[0]
            if not redirect:
                words.append(word)
            elif ">" in redirect and not redirect.endswith("&"):
                targets.append(word)
            redirect = ""


def _unwrapped(words: list[str]) -> list[str]:
    while words:
        first = os.path.basename(words[0])
        if " ".join([first, *words[1:2]]) in _RUNNERS:
            words = [*dropwhile(lambda word: word.startswith("-"), words[2:])]
        elif first in _WRAPPERS or re.match(r"\w+=", words[0]):
            rest = words[3:] if words[1:2] and words[1] in _VALUED.get(first, ()) else words[1:]
            words = [*dropwhile(lambda word: word[:1] in "-0123456789", rest)]
        elif first in _INTERPRETERS and words[1:] and not words[1].startswith("-"):
            words = words[1:]
        else:
            break
    return words


def _step(typed: list[str]) -> Step:
    first, *rest = _unwrapped(typed) or ["true"]
    program = os.path.basename(first)
    if program == "docker-compose":
        program, rest = "docker", ["compose", *rest]
    words, flags, before = [], [], ""
    for word in rest:
        if word.startswith("-") and word.strip("-"):
            flags.append(word.partition("=")[0])
        elif before not in _VALUED.get(program, ()) and word.strip("-"):
            words.append(word)
        before = word
    step = Step(program, words, flags)
    if written := _written(step):
        return step._replace(written=written, edits=True)
    if program in _LOOKS:
        return step._replace(only_reads=True)
    is_git_read = program == "git" and (not words or words[0] in _GIT_READS or {*words} <= _GIT_LISTS)
    named = [first, *words] if "/" in first or "." in first else words
    return step._replace(named=named, only_reads=program in _READS or is_git_read)


def _written(step: Step) -> list[str]:
    program, words, flags, *_ = step
    if program in ("sed", "perl", "yq") and any(re.match(r"-[a-zA-Z]{0,2}i|--in-?place", f) for f in flags):
        return words[1:]
    if program == "git" and words and words[0] in _GIT_WRITES:
        return words[1:]
    if program == "find" and _FIND_WRITES.intersection(flags):
        return words[:1] if "-delete" in flags or _WRITES.intersection(words) else []
    if program in _WRITES:
        return words
    return words[-1:] if program in _COPIES else []
