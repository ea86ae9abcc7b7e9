import os
from typing import TYPE_CHECKING, Any

from memfs.errors import MemfsError, usage_error
from memfs.memories.correction_receipt import Correction
from memfs.model.lifecycle import LIFECYCLE, action_named
from memfs.model.operation import is_agent
from memfs.model.text import plural
from memfs_cli import terminal
from memfs_cli.commands import Arguments, Lines
from memfs_cli.receipts import receipt_lines
from memfs_cli.user_input import confirm, read_text

if TYPE_CHECKING:
    from memfs.memories.inspection import Inspection

_NEED_AN_ACTION = (
    *("--reason", "--duplicate-of", "--replacement", "--content", "--content-file", "--title", "--tags"),
    *("--path", "--expires", "--find", "--replace", "--expected-revision", "--preview", "--yes", "--allow"),
    *("--summary", "--type"),
)

GROUP = "Correct"
USAGE = """\
Mark a memory as wrong, revise it, confirm it or erase it. With no action, show its past.

Usage:
  memfs correct [options] [--tags=TAGS]... [--path=GLOB]... [--allow=RULE]... <handle>

Actions:
  wrong, stale          Stop giving it to agents. Its status becomes contested.
  duplicate             The same, naming the original with --duplicate-of.
  superseded            Take it out of recall, naming its --replacement.
  hide, mark_sensitive  Keep it, but take it out of recall. Also: sensitive.
  tombstone             Retire it.
  restore               Undo any of those. Also: undo, active.
  confirm               Say that it still holds for its files as they are now.
  revise                Change its text: by the options below or, with none of them, from stdin or $EDITOR.
  redact, delete        Erase its text and its copies for good. redact erases its original too.

An agent's correction of a reviewed memory is a proposal, and recall shows it as an objection.
If it hides, marks sensitive or erases, the text leaves recall while the proposal waits.

Options:
  -a, --action=ACTION   What to do.
  --duplicate-of=ID     The memory that it repeats.
  --replacement=ID      The memory that replaces it.
  --content=TEXT        The new body, or - for stdin.
  --content-file=FILE   Read the new body from a file.
  --title=TITLE         The new title.
  -k, --type=TYPE       The new type.
  --tags=TAGS           The new tags, with commas between them; '' for none.
  --path=GLOB           The new paths. May be repeated; '' for none.
  --summary=TEXT        The new summary; '' for none. Without it, a changed body drops the old one.
  --expires=DATE        The new review date; '' for none.
  --find=TEXT           A passage to change, which must occur once in the body.
  --replace=TEXT        What to put in its place.
  --expected-revision=N  Refuse if the memory is no longer at this revision.
  --preview             Show what would happen, and write nothing.
  -y, --yes             Erase without asking. Needed with --json, and without a terminal.

Examples:
  memfs correct use-pnpm --action revise --find "npm" --replace "npm 10" --reason "More exact"
  memfs correct use-pnpm --action stale --reason "Valid only before the migration"
  memfs correct use-pnpm
"""


def run(arguments: Arguments) -> "Correction | Inspection":
    workspace, handle = arguments.workspace, arguments["<handle>"]
    if arguments["--action"] is None:
        if given := [flag for flag in _NEED_AN_ACTION if arguments.if_given(flag) not in (None, "")]:
            raise usage_error(f"{given[0]} needs an --action.", f"Choose from: {', '.join(LIFECYCLE)}.")
        return workspace.inspect(handle)
    action = action_named(arguments["--action"])
    request = arguments.keywords(
        "--reason", "--duplicate-of", "--replacement", "--expected-revision", "--allow"
    )
    request |= _changes(arguments, revising=action == "revise")
    if LIFECYCLE[action].erases and not (arguments["--yes"] or arguments["--preview"]):
        plan = workspace.correct(handle, action, preview=True, **request)
        if arguments.json or not terminal.is_interactive() or is_agent(workspace.actor):
            message = f"'{action}' cannot be undone, and there is nobody here to ask."
            raise MemfsError("confirmation_required", message, "Check it with --preview, then pass --yes.")
        terminal.print_stderr(*_plan_lines(plan))
        confirm(f"Erase {plan.source_id} for good?")
        handle, request["expected_revision"] = plan.source_id, plan.revision
    return workspace.correct(handle, action, preview=arguments["--preview"], **request)


def _changes(arguments: Arguments, *, revising: bool) -> dict[str, Any]:
    """Return the new text and fields. With none given, `revise` takes a body from stdin or the editor."""
    fields = arguments.keywords("--title", "--type", "--summary", "--expires", "--find", "--replace")
    fields |= {"tags": arguments.if_given("--tags"), "paths": arguments.if_given("--path")}
    needs_body = revising and all(field is None for field in fields.values())
    body = read_text(arguments["--content"], arguments["--content-file"], or_stdin=needs_body)
    if body is not None or not needs_body or not can_edit(arguments):
        return {**fields, "body": body}
    from memfs_cli.prompts import edit

    memory = arguments.workspace.show(arguments["<handle>"])
    if not (body := edit(memory.body)):
        raise MemfsError("cancelled", "The text was left empty, so nothing was changed.", "Save some text.")
    expected = arguments["--expected-revision"]
    return {
        "body": memory.body if body == memory.body.strip() else body,
        "expected_revision": memory.revision if expected is None else expected,
    }


def can_edit(arguments: Arguments) -> bool:
    """Say if an editor may open. One with its own window needs no terminal; an agent would hang on any."""
    has_editor = bool(os.environ.get("VISUAL") or os.environ.get("EDITOR"))
    return (has_editor or terminal.is_interactive()) and not is_agent(arguments.workspace.actor)


def show(result: "Correction | Inspection") -> Lines:
    if not isinstance(result, Correction):
        from memfs_cli.memory_lines import inspection_lines

        yield from inspection_lines(result)
        return
    yield from _plan_lines(result)
    if result.preview:
        yield f"Nothing was written. Pin the change with --expected-revision {result.revision}."
    elif result.proposal_id:
        yield f"Proposed as {result.proposal_id}, which is {result.status}."
    elif result.applied:
        yield f"Applied: revision {result.revision}, operation {(result.receipt.operation_id or '')[:12]}."
    else:
        yield "It is already so; nothing was written."
    yield from receipt_lines(result.receipt)


def _plan_lines(plan: Correction) -> Lines:
    flags = f", flags {', '.join(plan.target_lifecycle_flags)}" if plan.target_lifecycle_flags else ""
    others = [*plan.affected_source_ids[1:], *plan.affected_derived_ids]
    if not plan.reversible:
        effect = "erases all of its text; cannot be undone"
    elif plan.action == "revise":
        effect = "the earlier revision stays in the store"
    elif plan.action == "confirm":
        effect = "it is taken to be true of the code as that is now"
    elif plan.action == "restore":
        effect = f"its status is {plan.target_lifecycle_state}{flags}"
    else:
        effect = f"its status becomes {plan.target_lifecycle_state}{flags}; `--action restore` undoes that"
    yield f"{plan.action} {plan.source_id}: {effect}."
    if others:
        verb = "to follow" if plan.preview else "followed"
        yield f"  {plural(len(others), 'derived record')} {verb}: {', '.join(others)}."
    yield from (f"  {note}" for note in plan.notes)
    if plan.diff:
        yield terminal.indented(plan.diff)
