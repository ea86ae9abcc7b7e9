import os
import sys

import memfs
from memfs.core.discovery import find_root
from memfs.errors import MemfsError, one_of
from memfs.setup.dialects import CLAUDE, DIALECTS, MAX_EVENT_BYTES, read_event, reply
from memfs.system.files import read_if_present
from memfs_cli import terminal
from memfs_cli.commands import Arguments

GROUP = ""
WITHOUT = ("--json", "--project")
USAGE = """\
What an agent runs after `memfs setup`, with an event on stdin.

Usage:
  memfs agent-hook [options] <job>

`recall` answers with the memories for that moment. `record` notes the session for history.
It never fails, and says nothing where it has nothing to say.

Options:
  --client=NAME         Whose hook this is: claude-code, codex, copilot, cursor, gemini or opencode.
                        [default: claude-code]
  --debug               Say on stderr why there is no answer.

Example:
  memfs agent-hook recall < event.json
"""


def run(arguments: Arguments) -> None:
    try:
        _answer(arguments)
    # Whatever went wrong, it must not get in the way of the agent's work.
    except Exception as error:
        if arguments["--debug"]:
            terminal.print_stderr(f"memfs: {error}")


def _answer(arguments: Arguments) -> None:
    job, client = one_of("job", arguments["<job>"], ("recall", "record")), arguments["--client"]
    # As `memfs setup` calls it.
    client = CLAUDE if client == "claude" else client
    event = read_event(b"" if sys.stdin.isatty() else sys.stdin.buffer.read(MAX_EVENT_BYTES + 1), client)
    # The agent may have moved into a worktree, or out of the project.
    started_in = os.environ.get("CLAUDE_PROJECT_DIR")
    root = find_root(event.folder or ".") or find_root(started_in or event.folder)
    if root is None:
        # Not `root_of`, which would ask git for a hint at every step of the agent.
        raise MemfsError("no_project", "There is no memfs project here or above.", "Run `memfs init`.")
    if event.agent != client and _has_own_hooks(event.agent, root):
        raise ValueError(f"{event.agent} has hooks of its own here, which answer this.")
    workspace = memfs.open(root, actor=arguments.agent(event.agent))
    if job == "record":
        workspace.hook_record(event)
    elif answer := reply(event, workspace.hook_recall):
        terminal.print_json(answer)


def _has_own_hooks(agent: str, root: str) -> bool:
    return b"agent-hook" in (read_if_present(f"{root}/{DIALECTS[agent].hooks_file}") or b"")
