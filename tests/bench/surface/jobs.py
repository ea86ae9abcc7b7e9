"""One typical use of each command, as a command line, a Python call and, where there is one, an MCP call."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

import memfs
from memfs import bridge
from memfs.setup.dialects import read_event


class Job(NamedTuple):
    # `g` is the trial's `Given`, in each form.
    line: str
    python: Callable | None = None
    mcp: Callable | None = None
    # For the command line: what it reads, as JSON, and what it must print.
    stdin: Callable | None = None
    says: str = ""


def _hook(name, says, event=lambda g: {}, job="recall"):
    """An event of Claude Code's, in a new session."""

    def sent(g):
        return {"hook_event_name": name, "session_id": g.key, "cwd": g.workspace.root, **event(g)}

    def call(w, g):
        parsed = read_event(json.dumps(sent(g)).encode())
        return w.hook_recall(parsed) if job == "recall" else w.hook_record(parsed)

    return Job(f"agent-hook {job}", call, stdin=sent, says=says)


def _tool(name, **given):
    return {"tool_name": name, "tool_input": given}


_CARRY = "--repo {g.bridge} --role executor --write-set {g.carrying[write_set]}"

# Those that leave the project as it was come first.
JOBS = {
    "show": Job("show {g.memory}", lambda w, g: w.show(g.memory), lambda g: ("show", {"id": g.memory})),
    "list": Job("list", lambda w, g: w.list(limit=50)),
    "search": Job(
        "search {g.query}", lambda w, g: w.search(g.query), lambda g: ("search", {"query": g.query})
    ),
    "context": Job(
        "context {g.query}", lambda w, g: w.context(g.query), lambda g: ("context", {"goal": g.query})
    ),
    "precheck": Job(
        "precheck --action {g.query}",
        lambda w, g: w.precheck(action=g.query),
        lambda g: ("precheck", {"action": g.query}),
    ),
    "search, after a followed file's edit": Job(
        "search {g.edited}",
        lambda w, g: w.search(g.edited),
        lambda g: ("search", {"query": g.edited}),
        says="**key",
    ),
    "context --path": Job(
        "context --path {g.code}",
        lambda w, g: w.context(paths=[g.code]),
        lambda g: ("context", {"paths": [g.code]}),
        says="## About These Files",
    ),
    "agent-hook": _hook("SessionStart", "Memory of"),
    "agent-hook, for a prompt": _hook("UserPromptSubmit", "> ", lambda g: {"prompt": f"Why {g.query}?"}),
    "agent-hook, before an edit": _hook("PreToolUse", "> ", lambda g: _tool("Edit", file_path=g.code)),
    "agent-hook, after an edit that makes a memory false": _hook(
        "PostToolUse", "LIMIT_7", lambda g: _tool("Edit", file_path=g.broken)
    ),
    "agent-hook record": _hook("SessionEnd", "", job="record"),
    "session": Job("session", lambda w, g: w.session(), lambda g: ("context", {})),
    "synthesis": Job("synthesis {g.query}", lambda w, g: w.synthesis(g.query)),
    "inspect": Job("inspect {g.memory}", lambda w, g: w.inspect(g.memory)),
    "audit": Job("audit", lambda w, g: w.audit()),
    "status": Job("status", lambda w, g: w.status()),
    "drift": Job("drift", lambda w, g: w.drift()),
    "drift --base": Job("drift --base {g.base}", lambda w, g: w.drift(base=g.base)),
    "diff": Job("diff HEAD", lambda w, g: w.diff("HEAD")),
    "resolve": Job("resolve", lambda w, g: w.resolve()),
    "verify": Job("verify", lambda w, g: w.verify()),
    "verify --fail-on-drift": Job(
        "verify --base {g.base} --fail-on-drift", lambda w, g: w.verify(base=g.base, fail_on_drift=True)
    ),
    "completion": Job("completion bash"),
    "init": Job("init", lambda w, g: memfs.init()),
    "remember": Job(
        "remember {g.title} {g.body}",
        lambda w, g: w.remember(g.title, g.body),
        lambda g: ("remember", {"title": g.title, "body": g.body}),
    ),
    "remember --scope project": Job(
        "remember {g.title} {g.body} --scope project",
        lambda w, g: w.remember(g.title, g.body, scope="project"),
        lambda g: ("remember", {"title": g.title, "body": g.body, "scope": "project"}),
    ),
    "remember --scope project, naming code": Job(
        "remember {g.title} {g.naming} --scope project",
        lambda w, g: w.remember(g.title, g.naming, scope="project"),
        lambda g: ("remember", {"title": g.title, "body": g.naming, "scope": "project"}),
    ),
    "cite": Job("cite {g.memory}", lambda w, g: w.cite(g.memory), lambda g: ("cite", {"ids": [g.memory]})),
    "import": Job("import {g.notes}", lambda w, g: w.import_(g.notes)),
    "unfollow": Job("unfollow {g.followed}", lambda w, g: w.unfollow(g.followed)),
    "import-status": Job("import-status {g.imported}", lambda w, g: w.import_status(g.imported)),
    "propose": Job("propose --title {g.title} --body {g.body}", lambda w, g: w.propose(g.title, g.body)),
    "proposals": Job("proposals", lambda w, g: w.proposals()),
    "approve": Job("approve {g.proposal}", lambda w, g: w.approve(g.proposal)),
    "approve --all": Job("approve {g.proposals} --apply", lambda w, g: w.approve_all(apply=True)),
    "apply": Job("apply {g.approved}", lambda w, g: w.apply(g.approved)),
    "reject": Job("reject {g.proposal}", lambda w, g: w.reject(g.proposal)),
    "correct": Job(
        "correct {g.memory} --action stale",
        lambda w, g: w.correct(g.memory, "stale"),
        lambda g: ("correct", {"id": g.memory, "action": "stale"}),
    ),
    "correct --action confirm": Job(
        "correct {g.about_code} --action confirm",
        lambda w, g: w.correct(g.about_code, "confirm"),
        lambda g: ("correct", {"id": g.about_code, "action": "confirm"}),
    ),
    "edit": Job(
        "edit {g.memory}",
        lambda w, g: w.edit(g.memory, lambda note: re.sub("(?m)^title:.*", "title: Edited", note)),
    ),
    "supersede": Job(
        "supersede {g.memory} --title {g.title} --body {g.body}",
        lambda w, g: w.supersede(g.memory, g.title, g.body),
    ),
    "pin": Job("pin {g.memory}", lambda w, g: w.pin(g.memory)),
    "tombstone": Job("tombstone {g.memory}", lambda w, g: w.tombstone(g.memory)),
    "correct --action delete": Job(
        "correct {g.memory} --action delete --yes", lambda w, g: w.correct(g.memory, "delete")
    ),
    "task add": Job(
        "task add {g.title}", lambda w, g: w.task_add(g.title), lambda g: ("task_add", {"title": g.title})
    ),
    "task update": Job(
        "task update {g.task} --status doing",
        lambda w, g: w.task_update(g.task, status="doing"),
        lambda g: ("task_update", {"id": g.task, "status": "doing"}),
    ),
    "task list": Job("task list", lambda w, g: w.task_list(), lambda g: ("task_list", {})),
    "task show": Job(
        "task show {g.task}", lambda w, g: w.task_show(g.task), lambda g: ("show", {"id": g.task})
    ),
    "export": Job("export", lambda w, g: w.export()),
    "export agents": Job("export agents --format {g.rules}", lambda w, g: w.export_agents(g.rules)),
    "export okf": Job("export okf --output {g.folder}", lambda w, g: w.export_okf(g.folder)),
    "export html": Job("export html --output {g.folder}", lambda w, g: w.export_html(g.folder)),
    "reflect": Job("reflect {g.decision} --persist", lambda w, g: w.reflect(g.decision, persist=True)),
    "promote": Job("promote {g.private} --apply", lambda w, g: w.promote(g.private, apply=True)),
    "share": Job("share {g.private} --apply", lambda w, g: w.share(g.private, apply=True)),
    "review status": Job("review status", lambda w, g: w.review_status()),
    "review drain": Job("review drain {g.candidates}", lambda w, g: w.review_drain(apply=True)),
    "review dream": Job("review dream {g.candidates}", lambda w, g: w.review_dream(apply=True)),
    "mount add": Job("mount add team {g.key} {g.remote}", lambda w, g: w.mount_add("team", g.key, g.remote)),
    "mount list": Job("mount list", lambda w, g: w.mount_list()),
    "mount remove": Job(
        "mount remove team {g.mounted} --force", lambda w, g: w.mount_remove("team", g.mounted, force=True)
    ),
    "sync": Job("sync {g.mounted}", lambda w, g: w.sync(g.mounted)),
    "project show": Job("project show", lambda w, g: w.project_show()),
    "project list": Job("project list", lambda w, g: memfs.projects()),
    "project link": Job("project link", lambda w, g: w.project_link()),
    "project unlink": Job("project unlink{g.relinked}", lambda w, g: w.project_unlink()),
    "record run": Job(
        "record run {g.key} --summary {g.title}", lambda w, g: w.record_run(g.key, summary=g.title)
    ),
    "record session": Job(
        "record session {g.key} --summary {g.title}", lambda w, g: w.record_session(g.key, summary=g.title)
    ),
    "history rebuild": Job("history rebuild", lambda w, g: w.history_rebuild()),
    "history status": Job("history status", lambda w, g: w.history_status()),
    "history list": Job("history list{g.history}", lambda w, g: w.history_list()),
    "history show": Job("history show {g.episode}", lambda w, g: w.history_show(g.episode)),
    "setup": Job("setup {g.agent}", lambda w, g: w.setup([g.agent])),
    "setup git": Job("setup {g.git}", lambda w, g: w.setup_git()),
    "git-hook": Job("git-hook post-merge 0", lambda w, g: w.after_git("post-merge", ["0"])),
    "bridge init": Job("bridge init {g.folder}", lambda w, g: bridge.init(g.folder)),
    "bridge bind": Job(
        "bridge bind {g.gateway} --repo {g.bridge}", lambda w, g: bridge.bind(g.gateway, repo=g.bridge)
    ),
    "bridge carry": Job(
        "bridge carry --from {g.entries} " + _CARRY, lambda w, g: bridge.carry(g.entries, **g.carrying)
    ),
    "bridge publish": Job(
        "bridge publish {g.memory} --repo {g.bridge}",
        lambda w, g: w.bridge_publish([g.memory], repo=g.bridge),
    ),
    "bridge commit": Job("bridge commit --repo {g.carried}", lambda w, g: bridge.commit(repo=g.carried)),
    "bridge push": Job("bridge push --repo {g.committed}", lambda w, g: bridge.push(repo=g.committed)),
    "bridge recall": Job(
        "bridge recall --repo {g.carried} --role executor --budget-bytes 8000",
        lambda w, g: bridge.recall(repo=g.carried, role="executor", budget_bytes=8000),
    ),
    "bridge search": Job(
        "bridge search note --repo {g.carried}", lambda w, g: bridge.search("note", repo=g.carried)
    ),
    "bridge show": Job(
        "bridge show note-1 --repo {g.carried}", lambda w, g: bridge.show("note-1", repo=g.carried)
    ),
    "bridge sign": Job(
        "bridge sign {g.carrying[write_set]} --key {g.signer}",
        lambda w, g: bridge.sign(g.carrying["write_set"], key=g.signer),
    ),
    "bridge trust": Job("bridge trust {g.trusted}", lambda w, g: bridge.trust(g.trusted)),
    "space create": Job(
        "space create {g.key} --type rule", lambda w, g: w.space_create(g.key, types=["rule"])
    ),
    "space grant": Job(
        "space grant {g.space} agent:other", lambda w, g: w.space_grant(g.space, "agent:other")
    ),
    "space list": Job("space list", lambda w, g: w.space_list()),
    "space preview-agent": Job(
        "space preview-agent agent:{g.space}", lambda w, g: w.space_preview_agent(f"agent:{g.space}")
    ),
    "space revoke": Job(
        "space revoke {g.space} agent:{g.space}", lambda w, g: w.space_revoke(g.space, f"agent:{g.space}")
    ),
}

# And where their work is timed instead.
UNLISTED = {
    "entity delete": "nowhere: it only refuses",
    "mcp": "the group `mcp`",
    "setup search": "the group `meaning`",
    "watch": "the group `watch`",
    "bridge receive": "`bridge push`, whose gateway runs it",
    "review": "`proposals` and `approve`, between which it waits for a key",
}
