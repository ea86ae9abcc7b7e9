"""The commands that agents run on every turn, each against the start-up floor."""

from itertools import count

from tests.bench.processes import expect
from tests.bench.timing import Trial

_serials = count()


def everyday(bench, project, shape, target, commands=()):
    memory = bench.memfs(project, "list", "--scope", "project", "--limit", "1")["memories"][0]
    jobs = {
        "show": lambda: ([memory["id"]], memory["id"]),
        "search": lambda: ([memory["title"], "--json"], '"snippet"'),
        "context": lambda: ([memory["title"]], "\n> **"),
        "precheck": lambda: (["--action", memory["title"], "--json"], '"warnings"'),
        "session": lambda: ([], "Recent"),
        "remember": lambda: ([f"Private note {next(_serials)}", "Some text."], "Remembered as"),
    }
    for command in commands or jobs:

        def prepare(command=command):
            arguments, mark = jobs[command]()
            return Trial(
                [bench.program, command, *arguments], project, lambda said: expect(mark, mark in said, True)
            )

        yield bench.compare(f"{command}, {shape}", prepare, bench.floor(), target, rounds=15)
