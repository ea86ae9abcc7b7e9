"""The MCP server: how soon it is ready, and how long a warm call takes."""

from contextlib import ExitStack
from statistics import median

from tests.bench import corpus
from tests.bench.environments import install_extra, without_network
from tests.bench.mcp_client import Connection
from tests.bench.peers import basic_memory, server_memory
from tests.bench.processes import expect
from tests.bench.report import Faster, Row
from tests.bench.timing import Timing, summary

MOST_TOOLS_BYTES = 8_000
WARM_UP = 3


def basic_memory_server(bench):
    """With no notes, so that it has nothing to index."""
    environment = bench.peer(f"basic-memory=={basic_memory.VERSION}", "3.13")
    if not environment:
        return None
    home = bench.fresh_folder()
    folders = [f"BASIC_MEMORY_CONFIG_DIR={home / 'config'}", f"BASIC_MEMORY_HOME={home / 'notes'}"]
    settings = [*folders, *basic_memory.OFFLINE.split()]
    return [*without_network(), "env", *settings, environment / "bin/bm", "mcp"]


def ready(bench, project, size):
    commands = [[bench.program, "mcp"], basic_memory_server(bench)]
    samples = [[], []]
    for _ in range(2 if bench.quick else 4):
        for command, taken in zip(commands, samples, strict=True):
            if command:
                with Connection(bench, command, project if taken is samples[0] else bench.scratch) as server:
                    tools_bytes = len(server.tools_reply)
                taken.append(Timing(server.seconds_to_ready, server.peak_bytes))
                if taken is samples[0]:
                    expect("tools/list is small", tools_bytes < MOST_TOOLS_BYTES, True)
                    job = f"MCP ready, {size:,} memories; tools/list is {tools_bytes:,} bytes"
    ours, theirs = (summary(taken[1:]) if taken else None for taken in samples)
    return Row(job, ours, basic_memory.NAME, theirs, Faster(4))


def searches(number):
    """The peer matches one substring, so both get a note's title."""
    title = corpus.note(number).title
    return ("search", {"query": title}, title), ("search_nodes", {"query": title}, title)


def writes(number):
    # Past the notes that any project or group holds, since the same text twice is one memory.
    note = corpus.note(1_000_000 + number)
    return (
        ("remember", {"title": note.title, "body": note.body}, "'created': True"),
        ("create_entities", {"entities": [server_memory.entity(note)]}, note.title),
    )


def warm(bench, project, size, job, calls):
    commands = filter(None, [[bench.program, "mcp"], server_memory.command(bench, size)])
    with ExitStack() as stack:
        servers = [stack.enter_context(Connection(bench, command, project)) for command in commands]
        rounds = [
            [server.call(*call) for server, call in zip(servers, calls(number), strict=False)]
            for number in range(WARM_UP + 40)
        ]
    columns = zip(*rounds[WARM_UP:], strict=True)
    ours, *theirs = (Timing(median(c), server.peak_bytes) for c, server in zip(columns, servers, strict=True))
    return Row(f"{job}, {size:,} memories", ours, server_memory.NAME, next(iter(theirs), None), Faster(3))


def measure(bench):
    install_extra(bench.python.parents[1], "mcp")
    size = bench.size(10_000)
    project = bench.project(size)
    yield ready(bench, project, size)
    yield warm(bench, project, size, "warm MCP search", searches)
    yield warm(bench, project, size, "warm MCP private write", writes)
