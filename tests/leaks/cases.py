"""The ways in which each command and MCP tool is tried.

A kind in braces, such as `{task}`, stands in turn for each planted record of that kind, and `{memory|task}`
for those of both. `$open` is a memory that everyone may see; `Garden.names` has the other such names.
"""

import json

from tests.leaks.planted import PATH, QUERY

_MEMORIES = "{memory|copy|imported|diverged}"
_RECORDS = "{memory|copy|imported|diverged|task|proposal|candidate}"

COMMANDS = [
    f"show {_RECORDS}",
    f"inspect {_RECORDS}",
    "show {objected|objection}",
    "inspect {objected|objection}",
    "correct {objected} -a revise --content New --preview",
    "share {objected}",
    "precheck --command 'retry every failed upload'",
    "correct {memory}",
    "list --all --type warning,note,task",
    "list --all --all-projects",
    f"search {QUERY} --limit 0",
    f"search {QUERY} --all-projects --limit 0",
    f"context {QUERY} --path {PATH} --limit 0",
    f"precheck --path {PATH} --action {QUERY} --fail-on low",
    "session --limit 0",
    f"session {QUERY} --limit 0",
    f"synthesis {QUERY}",
    "audit --limit 200",
    "audit --source-id {memory|proposal}",
    "pin {memory|copy|task}",
    "pin --remove {memory|copy}",
    "cite {memory|copy|task}",
    "drift",
    "diff main",
    "status",
    "verify --strict",
    "verify --base main",
    "init",
    f"remember 'Retry openly' 'We decided to retry every failed upload three times.' --path {PATH}",
    "propose --type warning --title 'Retry again' --body 'We decided to retry every failed upload.'",
    "proposals --all",
    "approve {proposal}",
    "apply {proposal}",
    "reject {proposal} --erase",
    f"correct {_MEMORIES} -a revise --content new --preview",
    "correct {memory} -a revise --tags open",
    "correct {memory} -a revise --find absent --replace new",
    "correct {memory|copy} -a restore --preview",
    "correct {memory} -a confirm",
    "correct {memory|task|diverged} -a wrong",
    "correct {memory|imported|proposal|candidate} -a redact --preview",
    "correct {memory|copy} -a delete --yes",
    "correct $open -a duplicate --duplicate-of {memory}",
    "correct $open -a superseded --replacement {memory} --preview",
    "supersede {memory} --title New --body text",
    "tombstone {memory|candidate}",
    "edit {memory}",
    "entity delete {memory}",
    "resolve",
    "resolve {diverged}",
    "resolve {diverged} --keep a",
    "task list --all",
    "task show {task}",
    "task add Retry",
    "task update {task} --status done",
    "import docs --preview",
    "import docs --force",
    "unfollow docs",
    "import-status $withheld_import",
    "import-status $outside_import",
    "reflect {memory|copy}",
    "reflect 'We decided to retry every failed upload three times because the network drops.' --persist",
    "share {private}",
    "share {private} --apply",
    "promote {private|candidate} --preview",
    "promote {private|candidate} --apply",
    "promote {private|candidate} --auto --scope project",
    "review drain",
    "review drain --apply --scope project --archive-exceptions",
    "review dream",
    "review dream --apply",
    "review status --limit 50",
    "export --preview",
    "export --output out",
    "export agents --preview",
    "export agents --format cursor",
    "export okf",
    "export okf --scope private --output ../bundle",
    "export html",
    "space list",
    "space preview-agent agent:other",
    "space create wide",
    "space grant web agent:other",
    "space revoke web agent:bounded",
    "mount list",
    "mount add team core ../team.git",
    "mount remove team core",
    "sync",
    "project show",
    "project list",
    "project link",
    "project unlink",
    "record run nightly --summary Done --commit main..HEAD",
    "record session s1 --summary Done",
    "history rebuild",
    "history status --allow-stale",
    "history list --allow-stale",
    "history show $episode --reveal --allow-stale",
    "setup claude --preview",
    "setup git --preview",
    "git-hook post-merge 0",
    "bridge publish {memory|copy} --repo ../bridge --dry-run",
]

# What `agent-hook` is given.
WHY = "upload failed three times because the network drops packets"
_ASKED = " ".join(f"wombat{why}project{part}" for why in ("withheld", "outside") for part in ("title", "new"))
_BUILD = {"tool_name": "Bash", "tool_input": {"command": "make"}}
HOOK_EVENTS = [
    (job, json.dumps({"session_id": event.get("tool_name", event["hook_event_name"]), **event}))
    for job, event in (
        ("recall", {"hook_event_name": "SessionStart"}),
        ("recall", {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": PATH}}),
        ("recall", {"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": PATH}}),
        ("recall", {"hook_event_name": "UserPromptSubmit", "prompt": _ASKED}),
        ("recall", {"hook_event_name": "PostToolUseFailure", "error": WHY, **_BUILD}),
        ("record", {"hook_event_name": "SessionEnd"}),
    )
]

# Commands with a test of their own, and those that open no project and so no memory.
OWN_TEST = {"agent-hook", "mcp", "review", "setup search", "watch"}
NO_PROJECT = {
    "completion",
    *(f"bridge {word}" for word in ("bind", "carry", "commit", "init", "push", "recall", "receive")),
    *(f"bridge {word}" for word in ("search", "show", "sign", "trust")),
}

# In this order, in one server. The writes come last, and none of them lifts a flag.
TOOLS = [
    ("search", {"query": QUERY, "limit": 50}),
    ("context", {}),
    ("context", {"goal": QUERY, "paths": [PATH]}),
    ("precheck", {"paths": [PATH], "action": QUERY}),
    ("show", {"id": _RECORDS}),
    ("show", {"id": "{objected|objection}"}),
    ("task_list", {}),
    ("cite", {"ids": "{memory|copy|task}"}),
    ("remember", {"title": "Retry openly", "body": "We decided to retry.", "scope": "project"}),
    ("task_add", {"title": "Retry"}),
    ("task_update", {"id": "{task}", "priority": "high"}),
    ("correct", {"id": _MEMORIES, "action": "revise", "find": "retry", "replace": "repeat"}),
    ("correct", {"id": "$open", "action": "duplicate", "duplicate_of": "{memory}"}),
    ("correct", {"id": _RECORDS, "action": "stale"}),
]
