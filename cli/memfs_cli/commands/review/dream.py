from memfs.model.text import plural
from memfs.reflect.maintenance import MaintenanceReport
from memfs_cli.commands import Arguments, Lines
from memfs_cli.commands.review import drain

USAGE = """\
Tidy up, from cron or CI: reflect on new private memories, and look for ones in trouble.

Without --apply it is a dry run. With it, citation totals are published to the project too.

Options:
  --apply               Queue, promote, archive and publish.
  --source-limit=N      At most this many raw notes, from 0 to 100 [default: 20].
  --candidate-limit=N   At most this many candidates, from 0 to 200 [default: 50].
  --scope=SCOPE         Promote to this scope, instead of to private.
  --archive-exceptions  Archive duplicate and stale candidates. The default.
  --keep-exceptions     Leave them for a person.

Example:
  memfs review dream --apply --source-limit 50
"""


def run(arguments: Arguments) -> MaintenanceReport:
    return arguments.workspace.review_dream(
        archive_exceptions=arguments.switch("--archive-exceptions", "--keep-exceptions") is not False,
        **arguments.keywords("--apply", "--source-limit", "--candidate-limit", "--scope"),
    )


def show(result: MaintenanceReport) -> Lines:
    notes = plural(result.sources_reflected, "raw note")
    yield f"{notes} gave {plural(result.candidates_found, 'new candidate')}."
    yield from drain.show(result.drain)
    yield from (f"{finding.replace('_', ' ')}: {id_}" for id_, finding in result.findings)
    if result.citation_totals_published:
        verb = "Published" if result.applied else "Would publish"
        yield f"{verb} the citation totals of {plural(result.citation_totals_published, 'memory')}."
    yield f"Recorded as {result.run_id}." if result.run_id else "Nothing new since the last run."
