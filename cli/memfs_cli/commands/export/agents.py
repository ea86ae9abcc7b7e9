from memfs.errors import one_of
from memfs.outputs.formats import AGENT_FORMATS
from memfs.outputs.results import ExportedFiles, Removed
from memfs_cli.commands import Arguments

USAGE = """\
Write rules, decisions, procedures and warnings as a coding agent's own files.

Usage:
  memfs export agents [options] [--type=TYPE]...

agents-md and claude-md are a marked block in AGENTS.md or CLAUDE.md. claude-rules, cursor
and copilot are one rule file for each memory, with its paths as the globs. Your own text
and rules stay as they are. Private memory is never exported.

Options:
  --format=FORMAT       agents-md, claude-md, claude-rules, cursor or copilot. [default: agents-md]
  -T, --type=TYPE       These types instead. The choice is remembered.
  --reset               Go back to the usual types.
  --remove              Delete what memfs wrote there, and stop refreshing it.
  --preview             Show what would happen, and write nothing.

Examples:
  memfs export agents --format cursor
  memfs export agents --format agents-md --type rule,warning
"""


def run(arguments: Arguments) -> ExportedFiles | Removed:
    format_, preview = one_of("format", arguments["--format"], AGENT_FORMATS), arguments["--preview"]
    if arguments["--remove"]:
        return arguments.workspace.remove_export(format=format_, preview=preview)
    return arguments.workspace.export_agents(format_, **arguments.options(but=["--format", "--remove"]))
