"""The one writer of outputs. It changes only what the plan says that memfs owns."""

import os
from contextlib import suppress

from memfs.outputs.formats import AGENT_FORMATS, FORMATS
from memfs.outputs.manifest import MANIFEST
from memfs.outputs.output import Output
from memfs.outputs.plan import OutputPlan
from memfs.system.files import TEMPORARY, inside, remove_temporary
from memfs.system.new_folders import create_folders, folders_of
from memfs.system.progress import Track


def write_output(plan: OutputPlan, track: Track) -> None:
    with plan.ownership.recording(plan):
        if plan.writes:
            _write(plan, track)
        _remove(plan)


def _write(plan: OutputPlan, track: Track) -> None:
    output, folder, ownership = plan.output, plan.output.folder, plan.ownership
    if _is_of_rules(output) and not os.path.lexists(folder):
        parent, name = os.path.split(folder)
        os.makedirs(parent, exist_ok=True)
        paths = {f"{name}/{path}": path for path in plan.writes}
        create_folders(parent, [*paths], lambda path: ownership.wanted(paths[path]), ownership.mode, track)
        return
    os.makedirs(folder, 0o700 if output.private else 0o777, exist_ok=True)
    tops = {below.partition("/")[0] for below in folders_of(plan.writes)}
    new = tuple(f"{name}/" for name in tops if not os.path.lexists(f"{folder}/{name}"))
    # A bundle's hidden folder comes first, and tells the next run whose the others are.
    if in_new := [path for path in plan.writes if path.startswith(new)]:
        create_folders(folder, in_new, ownership.wanted, ownership.mode, track)
    others = [path for path in plan.writes if not path.startswith(new)]
    for below in sorted(folders_of(others)):
        os.makedirs(inside(folder, below), exist_ok=True)
    for path in track(others, "Exporting"):
        ownership.put(path)


def remove_leftovers(output: Output) -> None:
    """Remove what a killed export left under a temporary name. No plan sees the text in it."""
    remove_temporary(f"{output.folder}/{TEMPORARY}")
    if _is_of_rules(output):
        remove_temporary(f"{os.path.dirname(output.folder)}/{TEMPORARY}")


def _is_of_rules(output: Output) -> bool:
    return bool(FORMATS[output.format].suffix)


def remove_output(plan: OutputPlan) -> None:
    """Remove all that memfs owns in an output. The folder goes too if nothing else is in it."""
    output = plan.output
    _remove(plan.withdrawal())
    plan.ownership.release()
    if not FORMATS[output.format].is_block and not output.is_root:
        with suppress(OSError):
            os.rmdir(output.folder)
            # Such as a .cursor/ that held nothing else.
            if output.format in AGENT_FORMATS:
                os.rmdir(os.path.dirname(output.folder))


def set_modes(plan: OutputPlan) -> None:
    """Make a projection's files read-only or writable. Git keeps no such bit, and no byte says it."""
    for path in {*plan.files, MANIFEST}.difference(plan.writes, plan.spared):
        target = f"{plan.output.folder}/{path}"
        if bool(os.lstat(target).st_mode & 0o200) != plan.options.writable:
            os.chmod(target, plan.ownership.mode)


def _remove(plan: OutputPlan) -> None:
    """Remove the files, the folders that this empties, and any temporary file that a kill has left."""
    for path in plan.removals:
        plan.ownership.remove(path)
    remove_leftovers(plan.output)
    for below in sorted(folders_of(plan.removals), reverse=True):
        with suppress(OSError):
            while below:
                os.rmdir(f"{plan.output.folder}/{below}")
                below = os.path.dirname(below)
