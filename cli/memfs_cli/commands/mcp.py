import gc
import os
from functools import cache

import memfs
from memfs.errors import install_hint
from memfs_cli.commands import Arguments

GROUP = "Connect"
WITHOUT = ("--json",)
USAGE = """\
Serve this project's memory to an agent, over MCP on stdin and stdout.

Usage:
  memfs mcp [options] [<folder>]

It serves the project that holds the folder, or the one that it is started in, until its client
leaves. The caller is always an agent: it cannot approve, erase, or override the policy gate.
`memfs setup` adds the server to an agent's settings.

Options:
  --client=NAME         Act as agent:NAME, unless --actor or MEMFS_ACTOR names an agent.

Example:
  memfs mcp --client codex
"""
_BORROWERS = {"copilot": "copilot", "visual studio code": "copilot", "cursor": "cursor"}


def run(arguments: Arguments) -> None:
    try:
        from memfs_cli.server.serving import serve
    except ImportError as error:
        message = f"The MCP server needs the `mcp` extra, with version 2 of that package: {error.msg}."
        raise memfs.MemfsError("missing_extra", message, install_hint("mcp")) from None
    # A client that does not expand a variable in its settings passes the placeholder on.
    if os.environ.get("MEMFS_HOME", "").startswith("${"):
        del os.environ["MEMFS_HOME"]

    @cache
    def opened(actor: str) -> memfs.Workspace:
        return memfs.open(arguments["<folder>"] or ".", project=arguments["--project"], actor=actor)

    # What is loaded by now stays for good, so no collection need look at it.
    gc.freeze()
    gc.enable()
    serve(lambda name: opened(arguments.agent(_client(arguments["--client"], name))))


def _client(declared: str | None, own_name: str) -> str | None:
    """Tell who the client is. Others start the server from Claude Code's .mcp.json too."""
    if declared != "claude-code":
        return declared
    return next((client for word, client in _BORROWERS.items() if word in own_name.lower()), declared)
