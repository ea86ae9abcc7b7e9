"""Every command, as a writer with the ways in which it is tried, or as one that needs no trial."""

from typing import NamedTuple

from tests.faults import recipes as given
from tests.support import AGENT


class Case(NamedTuple):
    # `{slug}` stands for that memory's id.
    command: str
    given: tuple
    # Tells it from another case with the same command.
    where: str = ""
    stdin: str = ""
    # What a receipt asks for when the write stands but an output could not be refreshed.
    refresh: str = "export"
    # A hook exits with 0 whatever happens, which acknowledges nothing.
    never_fails: bool = False
    # Patterns. The records and files that may rightly differ from an undisturbed run's,
    varies: str = ""
    # and a delicate "FAULT STEP", whose last match is in every sample.
    pinned: str = ""

    @property
    def name(self):
        return "-".join(f"{self.command} {self.where}".replace("--", "").split())


_CARRY = "bridge carry --from notes --repo ../bridge --role executor --write-set ../bridge/write-set.json"
_COMMIT = "bridge commit --repo ../bridge"
_SESSION_END = '{"hook_event_name": "SessionEnd", "session_id": "s1"}'
_SITE_OUTDATED = ("propose --type fact --title New --body text", "tombstone other --reason Old")
# History tells of each run as it went, so two runs do not read as one.
_OWN_RUN = "^history_fact|^operation record"

WRITERS = [
    # It does without the private store if it cannot make one.
    Case("init --import docs", given.REPOSITORY, varies="^home/"),
    Case("remember New text", given.PROJECT),
    Case("remember New text --scope project", given.PROJECT),
    Case(
        "remember New text --scope project",
        given.TOPIC,
        "on a branch",
        refresh="resolve",
        pinned="kill write",
    ),
    Case("remember New text --scope team", given.MOUNTED),
    Case("import docs", given.PROJECT),
    Case("import docs --once", given.PROJECT),
    Case("unfollow docs", (*given.PROJECT, "import docs")),
    Case("propose --type fact --title New --body text", given.PROJECT),
    Case("approve prop", given.PROPOSED),
    Case("approve prop --apply", given.PROPOSED),
    Case("approve --all --apply", given.PROPOSED, pinned="kill rename .*/manifest.json"),
    Case("apply prop", (*given.PRIVATE, f"share mine --apply --actor {AGENT}", "approve prop")),
    Case("reject prop --reason No", given.PROPOSED),
    Case("reject prop --erase", given.PROPOSED),
    Case(
        "supersede {standing} --title New --body text", given.PROJECT, pinned="kill rename .*/manifest.json"
    ),
    Case("tombstone {standing} --reason Old", given.PROJECT),
    Case("edit {standing}", given.PROJECT),
    Case("correct {standing} -a revise --title Renamed --content text", given.PROJECT),
    *(Case(f"correct {{standing}} -a {how}", given.PROJECT) for how in ("wrong", "hide", "sensitive")),
    Case("correct {mine} -a stale", given.SHARED),
    Case("correct {standing} -a tombstone", given.PROJECT),
    Case("correct {standing} -a duplicate --duplicate-of other", given.TWO),
    Case("correct {standing} -a superseded --replacement other", given.TWO),
    Case("correct standing -a restore", (*given.PROJECT, "correct standing -a hide")),
    Case("correct standing -a confirm", (*given.PROJECT, given.grow_the_pool)),
    Case("correct {standing} -a delete --yes", given.PROJECT),
    Case("correct {mine} -a redact --yes", given.SHARED),
    Case("resolve standing --keep a", given.DIVERGED, pinned="kill rename .*/manifest.json"),
    Case("pin {standing}", given.PROJECT),
    Case("cite standing", given.PROJECT),
    Case("task add Upgrade --status doing", given.PROJECT, pinned="kill rename .*/manifest.json"),
    Case("task update upgrade --status done", (*given.PROJECT, "task add Upgrade --status doing")),
    Case("reflect mine --persist", given.PRIVATE),
    Case("promote cand --apply", given.QUEUED),
    Case("share {mine} --apply", given.PRIVATE, pinned="kill rename .*/ops/"),
    Case("review drain --apply --scope project", given.QUEUED, pinned="kill rename .*/ops/"),
    Case("review dream --apply", (*given.PRIVATE, "cite standing"), varies=_OWN_RUN),
    Case("space create web --type rule", given.PROJECT, pinned="kill rename .*/ops/"),
    Case("space grant web agent:cursor", given.SPACE),
    Case("space revoke web agent:cursor", (*given.SPACE, "space grant web agent:cursor")),
    Case("mount add team core ../team.git", given.PEOPLED),
    Case("mount remove team core", given.MOUNTED, pinned="kill rmdir"),
    Case("sync", given.UNSENT, "first"),
    Case("sync", given.APART),
    Case("sync", (*given.MOUNTED, given.lose_the_clone), "with no clone"),
    Case("project link", given.COPIED, pinned="kill remove private.json"),
    Case("project unlink", given.PRIVATE, pinned="kill fsync"),
    Case("setup claude", given.PROJECT, pinned="kill chmod .*/project/[^/]*$"),
    Case("setup claude --remove", (*given.PROJECT, "setup claude")),
    Case("setup git", given.PROJECT, pinned="kill rename .*/post-merge$"),
    Case("setup git --remove", (*given.PROJECT, "setup git"), pinned="kill remove .*before-memfs"),
    Case(
        "export --no-handbook --no-hydrate",
        (*given.PROJECT, given.edit_a_note),
        pinned="kill rename .*/notes/rule-standing.md",
    ),
    Case("export --output out", given.PROJECT, pinned="kill write"),
    Case("export --output out --remove", (*given.PROJECT, "export --output out")),
    Case("export agents", given.PROJECT, pinned="kill chmod"),
    Case("export agents --remove", (*given.PROJECT, "export agents"), pinned="kill chmod"),
    Case("export agents --format cursor", given.PROJECT),
    Case("export agents --format cursor --remove", (*given.PROJECT, "export agents --format cursor")),
    Case("export okf", given.PROJECT, pinned=r"kill mkdir .*/\.memfs$"),
    Case("export okf --remove", (*given.PROJECT, "export okf")),
    Case("export okf --scope private --output ../bundle", given.PRIVATE, pinned=r"kill mkdir .*/\.memfs$"),
    Case("export html", given.PROPOSED, pinned="kill rename .*/memfs-site.json"),
    Case("export html --output ../site", (*given.TWO, "export html --output ../site", *_SITE_OUTDATED)),
    Case("export html --remove", (*given.PROJECT, "export html")),
    Case("correct {standing} -a sensitive", (*given.PROJECT, "export html"), "with a site"),
    Case("status", given.MERGED, refresh="status"),
    Case("record run nightly --summary Done --outcome succeeded", given.PROJECT),
    Case("record session s1 --summary Done", given.PROJECT),
    Case("history rebuild", given.COMMITTED),
    Case("agent-hook record", given.PROJECT, stdin=_SESSION_END, never_fails=True),
    Case("git-hook post-merge 0", given.MERGED, never_fails=True),
    Case("git-hook merge base ours stub .sibyl/store/content/ab/cd", given.MERGING, pinned="kill write"),
    Case("git-hook merge base ours theirs notes.txt", given.MERGING),
    Case("bridge init ../bridge", (), pinned="kill write"),
    Case("bridge init --gateway ../gateway.git", (), pinned="kill git init"),
    Case("bridge bind ../gateway.git", given.GATEWAY),
    Case("bridge bind --remove", given.BOUND),
    Case(_CARRY, given.BRIDGE, pinned=r"kill remove \d"),
    Case(f"{_CARRY} --push", given.BOUND),
    Case(_COMMIT, (*given.BOUND, _CARRY), pinned="kill rename"),
    Case("bridge push --repo ../bridge", (*given.BOUND, _CARRY, _COMMIT), pinned=r"full open .*/tmp/\w+$"),
    Case(
        "bridge publish standing --repo ../bridge", (*given.PROJECT, "bridge init ../bridge"), varies=_OWN_RUN
    ),
    Case("bridge sign ../bridge/write-set.json --key ../key", (*given.KEYED, "bridge trust ../key.pub")),
    Case("bridge trust ../key.pub", given.KEYED),
    Case("bridge trust ../key.pub --remove", (*given.KEYED, "bridge trust ../key.pub")),
]

# They write nothing of their own but the cache. `bridge receive` only judges: git does the writing.
READERS = {
    *("audit", "completion", "context", "diff", "drift", "entity delete", "import-status", "inspect", "list"),
    *("precheck", "proposals", "search", "session", "show", "synthesis", "verify"),
    *("bridge recall", "bridge receive", "bridge search", "bridge show"),
    *("history list", "history show", "history status", "mount list", "project list", "project show"),
    *("review status", "space list", "space preview-agent", "task list", "task show"),
}
# It needs the model, so tests/meaning/test_faults.py tries it.
TRIED_ELSEWHERE = {"setup search"}
# They stay running, and write through the same calls as the commands above.
FRONT_ENDS = {"mcp", "review", "watch"}
