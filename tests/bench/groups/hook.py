"""The hooks that Claude Code waits for. Each trial is a new session, so no answer is skipped as a repeat."""

import json
from itertools import count, cycle

from tests.bench import corpus
from tests.bench.processes import expect
from tests.bench.report import Within
from tests.bench.timing import Trial

AFTER = {"hook_event_name": "PostToolUse"}
FAILED = {"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": {"command": "make"}}
SILENT = ("an ordinary command", "a passed command", "a finished edit")


def trials(bench, project, events, *, speaks):
    sessions, folder = count(), bench.fresh_folder()

    def prepare():
        event = {"session_id": f"{folder.name}-{next(sessions)}", "cwd": str(project), **next(events)}
        return Trial(
            [bench.program, "agent-hook", "recall"],
            project,
            lambda said: expect("the hook gives memory", "\\n> " in said, speaks),
            stdin=json.dumps(event),
        )

    return prepare


def before_tool(tool, **given):
    return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}


def jobs(bench, project):
    hazards = [note for note in corpus.notes(1_000) if note.type in ("rule", "error_pattern")]
    paths = [path.replace("**", "main.py") for note in hazards for path in note.paths]
    events = {
        "session start": [{"hook_event_name": "SessionStart"}],
        "an edit": [before_tool("Edit", file_path=str(project / path)) for path in paths],
        "a read": [before_tool("Read", file_path=str(project / path)) for path in paths],
        "a command": [before_tool("Bash", command=note.title) for note in hazards],
        "a prompt": [{"hook_event_name": "UserPromptSubmit", "prompt": f"Why {n.title}?"} for n in hazards],
        "an error": [{**FAILED, "error": f"error: {note.title}\n{note.body[:200]}"} for note in hazards],
        "an ordinary command": [before_tool("Bash", command="git status && git add -A")],
        "a passed command": [before_tool("Bash", command="make test") | AFTER],
        "a finished edit": [before_tool("Edit", file_path=str(project / path)) | AFTER for path in paths],
    }
    return {
        job: trials(bench, project, cycle(each), speaks=job not in SILENT) for job, each in events.items()
    }


def measure(bench):
    size = bench.size(10_000)
    for job, prepare in jobs(bench, bench.project(size)).items():
        yield bench.compare(f"hook for {job}, {size:,} memories", prepare, bench.floor(), Within(1.5))
