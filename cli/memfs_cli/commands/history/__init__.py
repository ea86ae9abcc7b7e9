"""What was done here, from git and from agents' sessions."""

from collections.abc import Mapping

from memfs_cli.commands import Lines

GROUP = "Read"
ABOUT = """\
History says what happened to the code, with an episode for each commit,
agent session and run.
"""


def banner(stale: bool) -> list[str]:
    return ["memory projection is stale"] if stale else []


def counter_lines(values: Mapping[str, int]) -> Lines:
    """Align counters as Libra does, with the versions one column before the rest."""
    for name, value in values.items():
        width = 17 if name.endswith("_version") else 18
        yield f"{f'{name}:':{width}} {str(value).lower()}"
