import os
from itertools import groupby

from memfs.memories.drift import Drifted
from memfs.model.text import flatten
from memfs.system.git import find_repository
from memfs.verify.drift import as_problem
from memfs_cli.annotations import annotations
from memfs_cli.commands import Lines

GROUP = "Correct"
JSON_KEY = "drifted"
USAGE = """\
List the memories whose code has changed, worst first, and say how to settle each.

Usage:
  memfs drift [options]

A definition that a memory names has changed or gone, one of its files was deleted, renamed
or largely rewritten, or a glob matches nothing. If the memory still holds,
`memfs correct ID --action confirm` says so.
Under GitHub Actions, what it finds also appears as annotations.

Options:
  --base=REF            Only the project's memories that the changes since REF may make false.

Examples:
  memfs drift
  memfs drift --base main
"""


def show(drifted: list[Drifted]) -> Lines:
    for (id_, title), group in groupby(drifted, key=lambda found: (found.id, found.title)):
        yield f"{id_}  {flatten(title)}"
        # A path and the text are revised by different commands.
        ways: dict[str, str] = {}
        for found in group:
            if found.remedies:
                ways |= {command: how for how, command in found.remedies._asdict().items()}
                yield f"    {flatten(found.describe())}"
            else:
                yield f"    {found.describe()}: {found.remedy}"
        in_order = sorted(ways.items(), key=lambda way: way[1] != "revise")
        yield from (f"      {how + ':':8} {command}" for command, how in in_order)
    problems = (as_problem(f.title, f.reference, f.remedies) for f in drifted if f.reference and f.remedies)
    yield from annotations("warning", problems)
    if not drifted:
        yield "No memory has drifted."
    repository = find_repository(os.getcwd())
    if repository and os.path.exists(f"{repository.common_dir}/shallow"):
        yield "This clone is shallow: older notes are compared with the oldest commit that it has."
