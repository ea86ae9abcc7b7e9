"""No command or MCP tool shows an agent text that is withheld, erased or outside its spaces."""

import json
import os
import re
import shlex
import signal
import subprocess
from string import Template

import pytest

from memfs_cli import catalog
from tests.faults.launcher import CRASHED, launcher
from tests.faults.world import World
from tests.leaks.cases import COMMANDS, HOOK_EVENTS, NO_PROJECT, OWN_TEST, TOOLS
from tests.leaks.planted import BOUNDED, ERASED, OUTSIDE, Garden, leaks, markers
from tests.mcp.clients import HANDSHAKE, lines, tool_call
from tests.support import AGENT, HUMAN, MEMFS, ROOT, isolated_environment, tree

AGENTS = (AGENT, BOUNDED)
_KINDS = re.compile(r"\{([a-z|]+)\}")
_USAGE = 2


class Trials:
    """Runs commands, each on the project as it was planted."""

    def __init__(self, world):
        self.world = world
        self.garden = Garden(world)
        moment, files = world.save()
        self.saved = moment, _lasting(files)
        self.may_have_changed = True

    def reset(self):
        """Put the project back if it was changed. That drops the caches, which are slow to rebuild."""
        if self.may_have_changed and _lasting(self.world.files()) != self.saved[1]:
            self.world.restore(self.saved)
        self.may_have_changed = True

    def output(self, command, actor, stdin=""):
        """Both stdout and stderr. The actor is in the environment, since `audit --actor` is a filter."""
        self.reset()
        self.world.project.env["MEMFS_ACTOR"] = actor
        outcome = self.world.attempt(command, stdin=stdin)
        self.may_have_changed = any("/cache" not in step for step in outcome.steps)
        assert outcome.status not in (_USAGE, CRASHED), f"{command}: {outcome.output}"
        return outcome.output

    def forms(self, case):
        """Yields (actor, the case with an id, the case with a prefix), and last with an ambiguous prefix."""
        case = Template(case).substitute(self.garden.names)
        if not (kinds := _KINDS.search(case)):
            yield from ((actor, case, case) for actor in AGENTS)
            return
        chosen = [each for each in self.garden.planted if set(each.kinds) & set(kinds[1].split("|"))]
        assert chosen, case
        for each in chosen:
            actor = BOUNDED if each.why == OUTSIDE else AGENT
            yield actor, case.replace(kinds[0], each.id), case.replace(kinds[0], each.id[:-3])
        ambiguous = case.replace(kinds[0], chosen[0].id.partition("_")[0])
        yield from ((actor, ambiguous, ambiguous) for actor in AGENTS)


def _lasting(files):
    return {name: file for name, file in files.items() if "/cache" not in name}


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    path = tmp_path_factory.mktemp("planted")
    with launcher(ROOT, isolated_environment(path / "home")) as launch:
        yield Trials(World(path, launch))


def assert_no_leak(outputs):
    """`outputs` holds (actor, what was asked, what came back)."""
    found = [
        f"{actor}, {asked}: {sorted(words)}"
        for actor, asked, text in outputs
        if (words := leaks(text, actor))
    ]
    assert not found, "\n".join(found)


def test_every_command_has_a_case():
    tried = {catalog.find(shlex.split(case))[0].name for case in COMMANDS}
    assert sorted([*tried, *OWN_TEST, *NO_PROJECT]) == sorted(each.name for each in catalog.commands())


def test_the_markers_are_there_for_those_who_may_see_them(trials):
    garden = trials.garden
    commands = [f"{command} {each.id} --json" for each in garden.planted for command in ("show", "inspect")]
    commands += ["resolve", "proposals", "audit --limit 200 --json"]
    erased = {word for word in garden.markers if ERASED in word}
    outside = {word for word in garden.markers if OUTSIDE in word}
    for actor, expected in ((HUMAN, garden.markers - erased), (AGENT, outside)):
        seen = markers("".join(trials.output(command, actor) for command in commands))
        assert seen >= expected and not seen & erased
    assert all(trials.world.project.holding(word) for word in erased)


@pytest.mark.parametrize("case", COMMANDS)
def test_a_command_shows_no_marker(trials, case):
    outputs = [
        (actor, command, trials.output(command, actor))
        for actor, by_id, by_prefix in trials.forms(case)
        for command in (by_id, by_prefix if case.startswith("git-hook") else f"{by_prefix} --json")
    ]
    assert_no_leak(outputs)
    # A case that never finds its record tries nothing.
    assert not all(re.search('"(not_found|ambiguous)"', text) for _, _, text in outputs[1::2])


@pytest.mark.parametrize("actor", [HUMAN, *AGENTS])
def test_the_site_holds_no_marker_even_if_a_person_writes_it(trials, actor):
    trials.output("export html", actor)
    text = b" ".join(tree(trials.world.project / ".sibyl/site").values()).decode()
    assert "Retry openly" in text
    assert (f"wombat{OUTSIDE}projectnew" in text) == (actor != BOUNDED)
    assert_no_leak([(actor, "the site", text)])
    # These were only ever in the private store, or in a mounted one.
    assert not [word for word in markers(text) if re.search("private|raw|orgrisk|sourcereason", word)]


def test_the_hooks_show_no_marker(trials):
    outputs = [
        (actor, event, trials.output(f"agent-hook {job} --debug", actor, event))
        for actor in AGENTS
        for job, event in HOOK_EVENTS
    ]
    for actor, event, text in outputs:
        if "SessionStart" in event:
            assert (f"wombat{OUTSIDE}" if actor == AGENT else "Retry openly") in text
        elif "SessionEnd" not in event and (actor == AGENT or "Prompt" not in event):
            assert "Project memory" in text or "Possibly related" in text, (actor, event)
    assert_no_leak(outputs)


@pytest.mark.parametrize("actor", AGENTS)
def test_the_review_queue_shows_no_marker(trials, actor):
    trials.reset()
    project = trials.world.project
    keyboard, terminal = os.openpty()
    command = [MEMFS, "review", "--actor", actor]
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    with subprocess.Popen(command, cwd=project.path, env=project.env, **streams):
        os.close(terminal)
        shown, answered = b"", 0
        while b"still waiting" not in shown:
            shown += os.read(keyboard, 65536)
            if shown.count(b"(q)uit") > answered:
                answered += os.write(keyboard, b"s")
    os.close(keyboard)
    assert b"Retry soon" in shown
    assert_no_leak([(actor, "review", shown.decode())])


@pytest.mark.parametrize("actor", AGENTS)
def test_the_watcher_shows_no_marker(trials, actor):
    trials.reset()
    project = trials.world.project
    command = [MEMFS, "watch", "--export", "--json", "--actor", actor]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=project.path, env=project.env, **streams) as watcher:
        shown = watcher.stdout.readline()
        watcher.send_signal(signal.SIGINT)
        shown += watcher.stdout.read()
    assert '"started"' in shown
    assert_no_leak([(actor, "watch", shown)])


@pytest.mark.parametrize("actor", AGENTS)
def test_no_mcp_tool_or_resource_shows_a_marker(trials, actor):
    def forms(message):
        every = trials.forms(json.dumps(message))
        return [json.loads(form) for _, *pair in every for form in dict.fromkeys(pair)]

    read = {
        "method": "resources/read",
        "params": {"uri": "memfs://memory/{memory|copy|task|proposal|candidate}"},
    }
    messages = [{"method": "tools/list"}, {"method": "resources/list"}, *forms(read)]
    messages += [form for tool, arguments in TOOLS for form in forms(tool_call(0, tool, **arguments))]
    messages = [message | {"id": number} for number, message in enumerate(messages)]
    trials.reset()
    done = trials.world.project.run("mcp", "--actor", actor, stdin=lines([*HANDSHAKE, *messages]))
    replies = {reply["id"]: reply for reply in map(json.loads, done.stdout.splitlines())}

    offered = {tool["name"] for tool in replies[0]["result"]["tools"]}
    assert offered == {tool for tool, _ in TOOLS}
    assert '\\"code\\":\\"usage\\"' not in done.stdout
    assert "Retry openly" in done.stdout
    assert any(OUTSIDE in word for word in markers(done.stdout)) == (actor != BOUNDED)
    outputs = [(actor, message, json.dumps(replies[message["id"]])) for message in messages]
    assert_no_leak([*outputs, (actor, "stderr", done.stderr)])
