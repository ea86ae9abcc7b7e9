"""A branch's changes to memory as Markdown for a reviewer. Users' text stays text."""

from collections.abc import Iterator, Sequence

from memfs.branches.changes import BranchDiff, Change
from memfs.branches.confirmations import Confirmed
from memfs.branches.settings_changes import OutputChange, SettingChange
from memfs.core.suspects import Suspect
from memfs.evidence.verdict import Cause
from memfs.model.text import plural, preview
from memfs.text.markdown import code, fenced, inline, readable

_FILES_NAMED = 5
_CAUSES_SHOWN = 5


def markdown(diff: BranchDiff) -> str:
    sections = {
        "Adds": diff.added,
        "Changes": diff.changed,
        "Retires": diff.retired,
        "Proposes": diff.proposed,
    }
    counts = [
        f"{name.lower()} {plural(len(changes), 'memory')}" for name, changes in sections.items() if changes
    ]
    if diff.confirmed:
        counts.append(f"confirms {plural(len(diff.confirmed), 'memory')}")
    if diff.settings or diff.outputs:
        counts.append("changes the settings")
    if removed := sum(output.notes_removed for output in diff.outputs):
        counts.append(f"**removes {plural(removed, 'note')} from the outputs**")
    lead = f"**This branch may make {plural(len(diff.suspects), 'memory')} false.** It"
    summary = f"{lead if diff.suspects else 'This branch'} {', '.join(counts) or 'changes no memory'}."
    parts = [f"## Memory since {code(diff.ref)}", summary]
    if diff.behind and not counts:
        # A reviewer who names the branch to be reviewed must not take it for one that changes nothing.
        parts.append(
            f"{code(diff.ref)} has changes to memory that this checkout lacks. "
            "To review those, switch to it and compare it with the branch that it left."
        )
    if diff.settings or diff.outputs:
        lines = [f"- {_setting(setting)}" for setting in diff.settings]
        lines += [line for output in diff.outputs for line in _output(output)]
        parts += ["### Settings", "\n".join(lines)]
    if diff.suspects:
        parts += ["### May now be false", *(part for suspect in diff.suspects for part in _suspect(suspect))]
    if diff.confirmed:
        parts += [
            "### Confirms as still true",
            *(part for each in diff.confirmed for part in _confirmed(each)),
        ]
    for name, changes in sections.items():
        if changes:
            parts += [f"### {name}", *(part for change in changes for part in _entry(change))]
    if diff.related:
        lines = []
        for id_, type_, title, files in diff.related:
            more = f" and {len(files) - _FILES_NAMED:,} more" if len(files) > _FILES_NAMED else ""
            named = ", ".join(map(code, files[:_FILES_NAMED]))
            lines.append(f"- **{inline(title)}** ({type_}, `{id_}`): {named}{more}")
        parts += ["### About the files that it touches", "\n".join(lines)]
    return "\n\n".join(parts)


def _setting(change: SettingChange) -> str:
    now = f"{code(change.key)}: {'removed' if change.after is None else code(change.after)}"
    return now if change.before is None else f"{now}, was {code(change.before)}"


def _output(change: OutputChange) -> Iterator[str]:
    effects = [f"removes {plural(change.notes_removed, 'note')}"] if change.notes_removed else []
    if change.tasks_removed:
        effects.append(f"removes {plural(change.tasks_removed, 'task')}")
    if change.notes_added:
        effects.append(f"adds {plural(change.notes_added, 'note')}")
    effect = " and ".join(effects) or "removes no note"
    yield f"- The output {code(change.output)} is {change.change}, which {effect}."
    yield from (f"  - {_setting(option)}" for option in change.options)


def _suspect(suspect: Suspect) -> Iterator[str]:
    yield f"#### {inline(suspect.title)}"
    yield from _causes(suspect.causes, f", which `memfs show {suspect.id}` lists")
    yield "\n".join(
        f"- {how.title()}: {code(command)}" for how, command in suspect.remedies._asdict().items()
    )


def _confirmed(confirmed: Confirmed) -> Iterator[str]:
    yield f"#### {inline(confirmed.title)}"
    by = ", ".join(map(code, confirmed.actors))
    yield "\n".join(
        [f"- `{confirmed.id}`: {confirmed.type}, confirmed by {by}", *_reasons(confirmed.reasons)]
    )
    if confirmed.summary:
        yield f"> {readable(confirmed.summary)}"
    yield from _causes(confirmed.causes)


def _reasons(reasons: Sequence[str]) -> list[str]:
    return [f"- Reason: {inline(preview(reason, 500))}" for reason in reasons]


def _causes(causes: Sequence[Cause], where_all_are: str = "") -> Iterator[str]:
    for cause in causes[:_CAUSES_SHOWN]:
        reference = cause.placed
        lost = f", and no longer has {', '.join(map(code, reference.lost))}" if reference.lost else ""
        what = "is gone" if reference.state == "gone" else f"has changed{lost}"
        where = f" ({code(reference.where)})" if reference.where not in ("", reference.name) else ""
        yield f"{code(reference.name)} {what}{where}."
        if lines := [f"{sign} {line}" for sign, line in (("-", cause.removed), ("+", cause.added)) if line]:
            yield fenced("\n".join(lines), "diff")
    if len(causes) > _CAUSES_SHOWN:
        yield f"And {len(causes) - _CAUSES_SHOWN:,} more{where_all_are}."


def _entry(change: Change) -> Iterator[str]:
    yield f"#### {inline(change.title) or change.id}"
    by = f", by {', '.join(map(code, change.actors))}" if change.actors else ""
    facts = [f"- `{change.id}`: {change.type}, {change.standing}{by}"]
    facts += _reasons(change.reasons)
    facts += [f"- **Overrides the policy rule** `{rule}`" for rule in change.overridden]
    if change.source_removed:
        facts.append(
            f"- Its file no longer holds it. To keep it: `memfs correct {change.id} --action restore`"
        )
    if change.diverged:
        facts.append(f"- **Diverged**: run `memfs resolve {change.id}`")
    yield "\n".join(facts)
    if change.diff:
        yield fenced(change.diff, "diff")
