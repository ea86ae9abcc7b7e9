import os
import pty
import subprocess

import pytest

from tests.support import AGENT, MEMFS, copy_of, union

FIELDS = ("--type", "decision", "--scope-kind", "repo", "--visibility", "repo")


def propose(project, title="Use pnpm", body="The lockfile is pnpm's."):
    return project.json("propose", *FIELDS, "--title", title, "--body", body, "--actor", AGENT)["proposal_id"]


def test_propose_approve_apply_supersede_tombstone(project):
    id_ = propose(project)
    assert propose(project) == id_
    assert project.error("apply", id_)["code"] == "not_approved"
    assert project.json("approve", id_, "--actor", "reviewer:human")["status"] == "approved"
    assert (project.notes(), project.json("list", "--all")["memories"]) == ({}, [])
    applied = project.json("apply", id_, "--actor", "agent:applier")
    assert (applied["proposal_id"], applied["record_status"]) == (id_, "active")
    newer = project.json("supersede", "use-pnpm", *FIELDS, "--title", "Use pnpm 9", "--body", "Frozen.")
    assert project.json("show", applied["record_id"])["links"] == {"superseded_by": [newer["record_id"]]}
    assert list(project.notes()) == ["decision-use-pnpm-9.md"]
    assert (
        project.json("tombstone", newer["record_id"], "--reason", "Obsolete")["record_status"] == "tombstoned"
    )
    assert project.notes() == {}


@pytest.mark.parametrize(
    ("options", "scope"),
    [
        ([], "project"),
        (["--scope-kind", "personal", "--visibility", "public"], "private"),
        (["--scope-kind", "org", "--visibility", "repo"], "project"),
    ],
)
def test_the_narrower_scope_picks_the_store(project, options, scope):
    assert project.json("propose", "--title", "T", *options)["receipt"]["scope"] == scope


@pytest.mark.parametrize("actor", [AGENT, "Agent:shouting"])
@pytest.mark.parametrize("command", ["approve", "reject"])
def test_an_agent_cannot_decide_and_the_attempt_is_audited(project, command, actor):
    id_ = propose(project)
    assert project.error(command, id_, "--actor", actor)["code"] == "not_permitted"
    (event,) = project.json("audit", "--policy", "denied")["events"]
    assert (event["action"], event["source_ids"]) == (command, [id_])


@pytest.mark.parametrize(
    ("variable", "author"),
    [("CODEX_THREAD_ID", "agent:codex"), ("CLAUDECODE", "agent:claude-code"), ("NONE", "human:Tester")],
)
def test_the_environment_tells_an_agent_from_a_person(project, variable, author):
    project.git("config", "user.name", "Tester")
    made = project.json("remember", "T", "--scope", "project", env={"MEMFS_ACTOR": "", variable: "1"})
    assert made["status"] == ("active" if variable == "NONE" else "pending")
    assert project.open().audit()[0].actor == author


def test_the_queue_shows_diff_author_and_likeness(project):
    id_ = project.remember("Package manager", "Install dependencies with pnpm, never with npm.")
    project.open(AGENT).correct(id_, "revise", find="never", replace="not", reason="Softer")
    propose(project, "Package manager choice", "Install dependencies with pnpm.")
    revision, addition = project.json("proposals")["proposals"]
    assert (revision["author"], revision["age"], revision["reason"]) == (AGENT, "today", "Softer")
    assert "-Install dependencies with pnpm, never with npm.\n+Install" in revision["diff"]
    assert [similar["id"] for similar in addition["similar"]] == [id_]


def test_approval_binds_to_the_base_revision(project):
    id_ = project.remember("Title", "first")
    first, second = (project.open(AGENT).correct(id_, "revise", body=body).proposal_id for body in "ab")
    assert project.error("approve", first, second, "--apply")["code"] == "proposal_conflict"
    project.run("approve", first, second)
    project.run("apply", first)
    assert project.error("apply", second)["code"] == "proposal_outdated"
    assert project.open().show(id_).body == "a"


def test_an_agents_supersession_waits_whole(project):
    old = project.remember("Old")
    proposal = project.json("supersede", old, "--title", "New", "--actor", AGENT)["proposal_id"]
    assert list(project.notes()) == ["note-old.md"]
    project.run("approve", proposal, "--apply")
    assert list(project.notes()) == ["note-new.md"]


def test_two_branches_that_apply_one_proposal_agree(project, tmp_path):
    id_ = propose(project)
    other = copy_of(project, tmp_path / "other")
    made = {side.open().approve(id_, apply=True).record_id for side in (project, other)}
    union(project, other)
    assert {memory.id for memory in project.open().list()} == made
    assert project.open().verify(strict=True).ok


def test_rejection_is_final_and_can_erase(project):
    id_ = propose(project, body="About the axolotl.")
    assert project.json("reject", id_, "--reason", "Not true of the axolotl")["status"] == "rejected"
    assert project.error("approve", id_)["code"] == "proposal_closed"
    project.run("reject", id_, "--erase")
    assert project.holding("axolotl") == []
    assert project.json("proposals")["proposals"] == []


def at_terminal(project, arguments, answers):
    """Runs the command on a real terminal, and types each answer when its prompt appears."""
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen([MEMFS, *arguments], cwd=project.path, env=project.env, **streams) as process:
        os.close(theirs)
        seen = b""
        for prompt, answer in answers:
            while prompt not in seen:
                seen += os.read(ours, 4096)
            os.write(ours, answer() if callable(answer) else answer)
        status = process.wait(60)
    os.close(ours)
    return status


def test_review_takes_one_key_for_each(project):
    for title in ("One", "Two", "Three", "Four"):
        propose(project, title, title)
    assert (
        at_terminal(
            project, ["review"], [(b"[1/4]", b"a"), (b"[2/4]", b"r"), (b"[3/4]", b"s"), (b"[4/4]", b"q")]
        )
        == 0
    )
    assert [p.status for p in project.open().proposals(all=True)] == [
        "applied",
        "rejected",
        "pending",
        "pending",
    ]
    assert project.error("review", status=2)["code"] == "usage"


def test_an_erasure_asks_and_is_pinned_to_what_it_showed(project):
    id_ = project.remember("Doomed", "first")

    def meddle():
        project.open().correct(id_, "revise", body="second")
        return b"y\n"

    for answer, status in ((b"n\n", 1), (meddle, 1), (b"y\n", 0)):
        assert project.open().show(id_).status == "active"
        assert at_terminal(project, ["correct", id_, "-a", "delete"], [(b"[y/N]", answer)]) == status
    assert project.open().show(id_).status == "deleted"


def test_a_proposal_with_no_text_resembles_nothing(project):
    id_ = project.remember("Use pnpm for installs", "It is faster.")
    project.remember("Use pnpm for installs in CI", "It is faster.")
    project.open(actor="agent:codex").correct(id_, "wrong", reason="We moved on")
    assert [(each.action, each.similar) for each in project.open().proposals()] == [("wrong", [])]
