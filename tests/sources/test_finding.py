import os
import pty
import subprocess

import pytest

from memfs.sources.finding import find_sources
from tests.support import MEMFS, Checkout

RECORD = "# Use queues\n\nStatus: accepted\n\nText.\n"
SKILL = "---\nname: release\ndescription: Publish.\n---\nTag it.\n"


@pytest.fixture
def unadopted(tmp_path):
    checkout = Checkout(tmp_path / "project")
    checkout.write("docs/adr/0001-queues.md", RECORD)
    checkout.git("init", "-q")
    return checkout


def test_what_is_found_and_what_is_not(unadopted, tmp_path):
    found = {
        "AGENTS.md": "Be brief.",
        "services/pay/CLAUDE.md": "Count in cents.",
        "services/pay/doc/decisions/1-cents.adoc": "= Cents\n\nText.",
        "design/0007-cache.md": RECORD,
        "tests/AGENTS.md": "Use no mocks.",
        "web/.cursor/rules/a.mdc": "Type it.",
        ".claude/skills/release/SKILL.md": SKILL,
        "backlog/tasks/task-1 - A.md": "---\ntitle: A\nstatus: Done\n---\nText.",
    }
    others = {
        "README.md": "Welcome.",
        "CLAUDE.md": "Be brief.",
        "GEMINI.md": "@AGENTS.md",
        "plans/001-fog.md": RECORD,
        "plans/002-rain.md": "# Rain\n\nLater.",
        "guide/01-install.md": "# Install\n\nRun it.",
        "src/decisions/README.md": "The rules engine.",
        "products/a/SKILL.md": SKILL,
        "vendor/lib/AGENTS.md": "Theirs.",
        "tests/fixtures/adr/0001-a.md": RECORD,
        "integration-tests/shop/adr/0001-a.md": RECORD,
        "inner/.sibyl/memfs.json": "{}",
        "inner/AGENTS.md": "Another project's.",
    }
    for name, text in (found | others).items():
        unadopted.write(name, text)
    Checkout(tmp_path / "outside").write("0001-a.md", RECORD)
    (unadopted / "rfcs").symlink_to(tmp_path / "outside")
    (unadopted / "web/AGENTS.md").symlink_to(tmp_path / "outside/0001-a.md")
    assert [(each.path, each.type) for each in find_sources(str(unadopted.path))] == [
        (".claude/skills", "procedure"),
        ("AGENTS.md", "rule"),
        ("backlog", "task"),
        ("design", "decision"),
        ("docs/adr", "decision"),
        ("services/pay/CLAUDE.md", "rule"),
        ("services/pay/doc/decisions", "decision"),
        ("tests/AGENTS.md", "rule"),
        ("web/.cursor/rules", "rule"),
    ]


def test_auto_takes_nothing_private_or_ignored_even_in_a_folder_that_it_takes(unadopted):
    note = "---\nname: {0}\ndescription: d\ntype: {0}\n---\n{1}"
    unadopted.write(".gitignore", "*.mine.md\n/notes/\n")
    unadopted.write(".claude/agent-memory/qa/a.md", note.format("project", "Ours."))
    unadopted.write(".claude/agent-memory/qa/b.md", note.format("user", "Zebra."))
    for name in ("docs/adr/0002-x.mine.md", "notes/AGENTS.md", "CLAUDE.local.md"):
        unadopted.write(name, "Zebra.")
    result = unadopted.json("init", "--import", "auto", "--scope", "project")
    paths = [entry["path"] for entry in result["imported"]["memories"]]
    assert paths == [".claude/agent-memory/qa/a.md", "docs/adr/0001-queues.md"]
    assert unadopted.json("import")["added"] == 0
    assert unadopted.json("init", "--import", "auto")["imported"] is None


def test_without_a_terminal_init_only_says_what_it_found(unadopted):
    result = unadopted.json("init")
    assert (result["imported"], result["suggestions"]) == (None, ["docs/adr"])
    assert "memfs init --import auto" in unadopted.run("init").stdout


@pytest.mark.parametrize(("answer", "titles"), [("y", ["Use queues"]), ("", [])])
def test_at_a_terminal_init_shows_what_it_would_take_and_asks(unadopted, answer, titles):
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    command = [MEMFS, "init"]
    streams = {"stdin": theirs, "stderr": theirs, "stdout": subprocess.DEVNULL}
    subprocess.run(command, cwd=unadopted.path, env=unadopted.env, check=True, timeout=60, **streams)
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    assert "docs/adr  1 decision" in shown
    assert [memory.title for memory in unadopted.open().list()] == titles
