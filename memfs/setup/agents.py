"""What `setup` puts in a project for coding agents: instructions, the MCP server, hooks, and `.ignore`."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec

from memfs.core.inputs import as_list
from memfs.core.transaction import Transaction
from memfs.errors import MemfsError, install_hint, one_of, usage_error
from memfs.model.encoding import decode, encode, without_empty
from memfs.setup import entries
from memfs.setup.conventions import AGENTS, HEADERS, Agent, opencode_plugin
from memfs.setup.edits import Setup, SetupPlan, carry_out
from memfs.setup.entries import Emptiness, Entry
from memfs.system.files import inside, read_file
from memfs.system.git import find_repository
from memfs.text.marked_block import GUIDE_BLOCK, Block

# JSON has no comment in which to note this, and the file exists only while there is something to note.
_EMPTINESS_FILE = ".sibyl/setup.json"
_SPELLINGS = {"claude-code": "claude", "gemini-cli": "gemini", "github-copilot": "copilot"}
_GUIDE = """
## Project memory

This project keeps its decisions, procedures and warnings in `.sibyl/memory/`, with memfs.

- Before you plan or change something, look it up: `grep -ri WORD .sibyl/memory`, or ranked,
  `memfs search "a question"`. `memfs precheck PATH` gives the warnings about a file.
- If `.sibyl/memory/STALE.md` exists, read it first: it says what not to trust there.
- Keep what you learn with `memfs remember TITLE BODY`, which is private to this user. Add `--scope project`
  to propose it to everyone who has the repository; a person merges or approves it. Never store a secret.
- `memfs cite ID` records that a memory helped. `memfs correct ID --action wrong --reason WHY` objects to one.
- The `memfs` MCP server has these commands as tools. Prefer them for writing: they work in a sandbox too.
- Do not edit files under `.sibyl/`.

""".splitlines()
_CURSOR_RULE = b"---\nalwaysApply: true\n---\n"
_PLUGIN_BLOCK = Block(comment="// {}")
_SHARED = "AGENTS.md"
_IMPORT = f"@{_SHARED}"
# Codex reads no further.
_CODEX_BYTES = 32 * 1024


def setup_agents(tx: Transaction, names: Sequence[str], *, preview: bool, remove: bool) -> Setup:
    root = tx.checkout.root
    if not remove and root == os.path.realpath(os.path.expanduser("~")):
        message = "The project is your home folder, where agents keep the settings for all projects."
        raise MemfsError("home_folder", message, "Run `memfs init` and `memfs setup` in a project's folder.")
    chosen = _chosen(root, as_list(names), remove=remove)
    staying = [agent for agent in AGENTS.values() if agent not in chosen and _is_set_up(root, agent)]
    plan, emptiness = SetupPlan(root, prunes=True), _read_emptiness(root)
    _plan_guides(plan, chosen, staying, remove=remove)
    for agent in chosen:
        for name, wanted, purpose in _settings_files(agent):
            _plan_entries(plan, name, wanted, purpose, emptiness, remove=remove)
        if not agent.hooks:
            rewrite = _PLUGIN_BLOCK.take if remove else partial(_PLUGIN_BLOCK.put, lines=opencode_plugin())
            plan.edit(root, agent.hooks_file, rewrite, "hooks")
    if not (remove and staying):
        plan.edit(root, ".ignore", Block().take if remove else _with_exception, "lets rg search memory")
    noted = without_empty(emptiness)
    plan.edit(root, _EMPTINESS_FILE, lambda _: encode(noted) if noted else None, "what --remove restores")
    if not remove:
        plan.notes += _advice(plan, chosen)
    return carry_out(plan, preview=preview, remove=remove)


def _chosen(root: str, names: Sequence[str], *, remove: bool) -> list[Agent]:
    if names:
        keys = [one_of("agent", _SPELLINGS.get(name.lower(), name), AGENTS) for name in names]
        return [AGENTS[key] for key in dict.fromkeys(keys)]
    found = [a for a in AGENTS.values() if any(os.path.lexists(f"{root}/{sign}") for sign in a.signs)]
    if not (found or remove):
        raise usage_error("No coding agent's files are in this project.", f"Name one: {', '.join(AGENTS)}.")
    return found


def _is_set_up(root: str, agent: Agent) -> bool:
    return any(entries.SERVER.encode() in _read(root, name) for name in agent.servers)


def _read(root: str, name: str) -> bytes:
    with suppress(MemfsError, OSError):
        return read_file(inside(root, name))
    return b""


def _settings_files(agent: Agent) -> Iterator[tuple[str, list[Entry], str]]:
    """List each file that gets entries, with those entries and what they are for."""
    for name, server in agent.servers.items():
        if name == agent.hooks_file:
            yield name, [server, *agent.hooks], "the MCP server and hooks"
        else:
            yield name, [server], "the MCP server"
    if agent.hooks and agent.hooks_file not in agent.servers:
        yield agent.hooks_file, agent.hooks, "hooks"


def _plan_guides(plan: SetupPlan, chosen: Sequence[Agent], staying: Sequence[Agent], *, remove: bool) -> None:
    """Put the guide where each chosen agent reads it, and take it from where no agent needs it now."""
    root = plan.root
    wanted = [] if remove else [_instruction_file(root, agent) for agent in chosen]
    in_use = [_instruction_file(root, agent) for agent in staying]
    possible = [name for agent in chosen for name in (*agent.instructions, agent.new_instructions)]
    for name in dict.fromkeys(_link_target(root, name) for name in possible):
        if name in wanted:
            plan.edit(root, name, partial(_with_guide, name), "how to use memory")
        elif name not in in_use and GUIDE_BLOCK.markers(_read(root, name)):
            plan.edit(root, name, _guide_block(name).take, "how to use memory")


def _plan_entries(
    plan: SetupPlan,
    name: str,
    wanted: Sequence[Entry],
    purpose: str,
    emptiness: dict[str, Emptiness],
    *,
    remove: bool,
) -> None:
    header = HEADERS.get(name, {})

    def rewrite(data: bytes | None) -> bytes | None:
        if name.endswith(".toml"):
            return (entries.without_table if remove else entries.with_table)(data, wanted[0])
        if not remove:
            return entries.with_entries(data, wanted, emptiness.setdefault(name, {}), header)
        rest = entries.without_entries(data, wanted, emptiness.pop(name, {}), header)
        if entries.holds_any(rest, wanted):
            plan.notes.append(f"{name} keeps an entry for memfs that was written or changed by hand.")
        return rest

    plan.edit(plan.root, name, rewrite, purpose)


def _with_exception(data: bytes | None) -> bytes | None:
    # Not "!.sibyl/**", which would show the store's raw objects too.
    line = "!.sibyl/"
    return data if line in entries.as_text(data).splitlines() else Block().put(data, [line])


def _read_emptiness(root: str) -> dict[str, Emptiness]:
    with suppress(MemfsError, OSError, ValueError, AttributeError):
        files = decode(read_file(inside(root, _EMPTINESS_FILE)))
        return {name: {path: str(text) for path, text in found.items()} for name, found in files.items()}
    return {}


def _advice(plan: SetupPlan, chosen: Sequence[Agent]) -> list[str]:
    edited = {plan.shown(edit.path) for edit in plan.files}
    notes = [agent.next_step for agent in chosen if edited & {*agent.servers, agent.hooks_file}]
    if AGENTS["codex"] in chosen and os.path.isfile(f"{plan.root}/AGENTS.override.md"):
        notes.append("Codex reads AGENTS.override.md in place of AGENTS.md: copy the block there.")
    hides = any(plan.shown(edit.path) == _SHARED and edit.before is None for edit in plan.files)
    if hides and _is_theirs(plan.root, "CLAUDE.md"):
        notes.append(
            "OpenCode reads the new AGENTS.md in place of CLAUDE.md, unless its `instructions` name that."
        )
    if edited and find_repository(plan.root):
        notes.append("Commit these files, and everyone who has memfs installed gets the same.")
    if shutil.which("memfs") is None:
        notes.append("Agents start `memfs` by name, and it is not on the PATH: put it there.")
    if find_spec("mcp") is None:
        notes.append(f"The hooks work, but the MCP server needs the `mcp` extra. {install_hint('mcp')}")
    return notes


def _instruction_file(root: str, agent: Agent) -> str:
    theirs = (name for name in agent.instructions if _is_theirs(root, name))
    return _link_target(root, next(theirs, agent.new_instructions))


def _is_theirs(root: str, name: str) -> bool:
    """Tell whether the file exists, and for more than the guide."""
    with suppress(MemfsError):
        if GUIDE_BLOCK.take(_read(root, name)) is None:
            return False
    return os.path.lexists(f"{root}/{name}")


def _link_target(root: str, name: str) -> str:
    """A link from one agent's file to another's is common, so that other file is edited by its own name."""
    if os.path.islink(f"{root}/{name}"):
        target = os.path.normpath(os.path.join(os.path.dirname(name), os.readlink(f"{root}/{name}")))
        if any(target in agent.instructions for agent in AGENTS.values()):
            return target
    return name


def _with_guide(name: str, data: bytes | None) -> bytes:
    block, lines = _guide_block(name), _GUIDE
    # Where memfs 0.2 made a CLAUDE.md that has been added to since, this is how Claude Code finds AGENTS.md.
    if _IMPORT in entries.as_text(data) and _IMPORT not in entries.as_text(block.take(data)):
        lines = [*lines, _IMPORT, ""]
    edited = block.put(data, lines)
    if data and name == _SHARED and len(edited) > _CODEX_BYTES:
        return block.put(data, lines, after_line=0)
    return edited


def _guide_block(name: str) -> Block:
    return GUIDE_BLOCK._replace(preamble=_CURSOR_RULE) if name.endswith(".mdc") else GUIDE_BLOCK
