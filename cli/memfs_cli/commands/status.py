from memfs.model.text import plural
from memfs.project.status import Status
from memfs_cli.commands import Lines
from memfs_cli.receipts import output_lines, search_line, source_lines

GROUP = "Start"
USAGE = """\
Count the memories, and say what needs attention.

It also writes or removes STALE.md, and changes no committed file.

Example:
  memfs status
"""


def show(result: Status) -> Lines:
    yield f"{result.project_name} ({result.project_id})"
    for scope, counts in result.counts.items():
        yield f"  {scope}: {', '.join(f'{count:,} {status}' for status, count in counts.items()) or 'empty'}"
    if result.tasks:
        yield f"  tasks: {result.tasks:,}"
    if result.merged_ref:
        yield f"  merged: {result.merged_ref.removeprefix('refs/remotes/').removeprefix('refs/heads/')}"
    yield f"  search: {search_line(result.search)}"
    yield from output_lines(result.outputs)
    for what, ids in (("withheld", result.withheld_by_agents), ("objected to", result.objected_to)):
        if ids:
            yield f"warning: {plural(len(ids), 'memory')} {what} by agents: `memfs review`."
            yield from (f"  {id_}" for id_ in ids[:10])
    if result.open_proposals:
        yield f"{plural(result.open_proposals, 'proposal')} waiting: `memfs proposals`."
    if copied := [each for each in result.changed_sources if not each.followed]:
        yield f"{plural(len(copied), 'source')} changed since the import: `memfs import`."
        yield from source_lines(copied)
    if followed := [each for each in result.changed_sources if each.followed]:
        yield "Recall follows these files. `memfs export` on the default branch records what is committed."
        yield from source_lines(followed)
    if result.uncommitted_objects:
        yield f"{plural(result.uncommitted_objects, 'object')} not yet committed: `git add .sibyl`."
    if result.waiting_candidates:
        yield f"{plural(result.waiting_candidates, 'candidate')} waiting: `memfs review drain`."
    for mount in result.mounts:
        if mount.waiting or mount.problem:
            yield f"{mount.scope}:{mount.key}: {mount.problem or 'writes are waiting: `memfs sync`.'}"
    if result.drifted:
        yield f"{plural(len(result.drifted), 'memory')} may be out of date with the code: `memfs drift`."
    if result.diverged:
        yield f"warning: {plural(len(result.diverged), 'memory')} diverged between branches: `memfs resolve`."
    if result.damaged_objects:
        yield f"warning: {plural(len(result.damaged_objects), 'damaged object')} set aside: `memfs verify`."
    for name, checkouts, orphaned in result.other_private_stores:
        state = "is orphaned" if orphaned else "is not read here"
        where = f"; it was used in {', '.join(checkouts)}" if checkouts else ""
        yield f"The private store {name} {state}{where}."
    if result.hint:
        yield result.hint
