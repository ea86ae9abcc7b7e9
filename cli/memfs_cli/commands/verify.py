import memfs
from memfs.errors import usage_error
from memfs.model.text import flatten, plural
from memfs.verify.report import Verification
from memfs_cli.annotations import annotations
from memfs_cli.commands import Arguments, Lines

GROUP = "Publish"
USAGE = """\
Check that the store is intact, and that its exports are current.

Usage:
  memfs verify [options] [<dir>]

With no folder it checks every export of the project. It reads the store itself, not the
cache, and changes no committed file.
Under GitHub Actions, what it finds also appears as annotations.

Options:
  --allow-stale         Accept what a branch leaves: new, edited and deleted notes, and older pages.
  --base=REF            Also check what is new since REF. Fail on a secret, an altered object, an
                        undone erasure, or an agent's change that no note shows.
  --fail-on-drift       With --base, fail if the code's changes may make a memory false. Uses the cache.
  --strict              Also fail on warnings, and run the policy gate on the whole store.
  --manifest-only       Check a folder against its own manifest. Needs no store.

Examples:
  memfs verify
  memfs verify --allow-stale --base main
"""


def run(arguments: Arguments) -> Verification:
    folder, strict = arguments["<dir>"], arguments["--strict"]
    if arguments["--manifest-only"]:
        if arguments["--base"] is not None or arguments["--fail-on-drift"]:
            raise usage_error(
                "--base checks the store, which --manifest-only leaves out.", "Give one of them."
            )
        return memfs.verify_manifest(folder, strict=strict)
    return arguments.workspace.verify(
        folder, strict=strict, **arguments.keywords("--allow-stale", "--base", "--fail-on-drift")
    )


def show(result: Verification) -> Lines:
    for label, found in (("problem", result.problems), ("warning", result.warnings)):
        for problem in found:
            yield f"{label}: {flatten(problem.path)}: {flatten(problem.message)}\n    {problem.remedy}"
    yield from annotations("error", result.problems)
    yield from annotations("warning", result.warnings)
    if result.ok:
        states = {True: "current", False: "intact but out of date", None: "intact"}
        checked = [f"{output.output} is {states[output.current]}" for output in result.outputs]
        if result.objects:
            checked.insert(0, plural(result.objects, "object"))
        yield f"Verified: {'; '.join(checked)}."
