from typing import TYPE_CHECKING

from memfs.model.text import plural
from memfs.outputs.results import Removed
from memfs_cli.commands import Arguments, Lines
from memfs_cli.commands.export import removed_lines

if TYPE_CHECKING:
    from memfs.site.export import ExportedSite

USAGE = """\
Write the project's memory as a site to browse, with what needs a person first.

It opens from disk or from any static host, and loads nothing from outside. It holds nothing
private, withheld or erased: a later erasure takes it down, until you export it again.

Options:
  -o, --output=DIR      The folder to write, if not .sibyl/site.
  --remove              Delete what memfs wrote there.
  --preview             Show what would happen, and write nothing.

Examples:
  memfs export html
  memfs export html --output public
"""


def run(arguments: Arguments) -> "ExportedSite | Removed":
    output, preview = arguments["--output"], arguments["--preview"]
    if arguments["--remove"]:
        return arguments.workspace.remove_export(output, format="html", preview=preview)
    return arguments.workspace.export_html(output, preview=preview)


def show(result: "ExportedSite | Removed") -> Lines:
    if isinstance(result, Removed):
        yield from removed_lines(result)
        return
    from memfs.site.records import NEEDS

    verb = "Would export" if result.preview else "Exported"
    changes = f"{plural(result.written, 'file')} written, {result.removed:,} removed"
    yield f"{verb} {plural(result.memories, 'memory')} to {result.output} ({changes})."
    yield from (f"  {NEEDS[need]}: {count:,}" for need, count in result.attention.items() if count)
    if not result.preview:
        yield f"Open {result.front_page} in a browser."
