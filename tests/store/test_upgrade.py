"""A project, its exports, a private store and a team's store, all as memfs 0.2.1 wrote them."""

import json

import pytest

from tests.support import ROOT, Checkout

RELEASED = json.loads((ROOT / "fixtures/stores-0.2.1.json").read_text())


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMFS_HOME", str(tmp_path / "data"))
    top = Checkout(tmp_path)
    for name, text in RELEASED["files"].items():
        top.write(name, text.replace("{TOP}", str(tmp_path)))
    project, team = Checkout(tmp_path / "shop"), Checkout(tmp_path / "data/mounts/team-platform")
    for checkout in (project, team):
        checkout.git("init", "-q", "-b", "main")
        checkout.commit()
    top.git("clone", "-q", "--bare", team.path, "team.git")
    team.git("remote", "add", "-f", "origin", tmp_path / "team.git")
    return project


def memories(workspace):
    listed = [*workspace.list(all=True), *workspace.list(types=["task"])]
    shown = [workspace.show(memory.id) for memory in listed]
    return sorted([m.id, m.scope, m.status, m.flags, m.title, m.revision, m.body] for m in shown)


def test_all_three_scopes_open_whole_and_can_be_worked_on(old):
    workspace = old.open()
    assert {scope for _, scope, *_ in RELEASED["memories"]} == {"private", "project", "team"}
    assert memories(workspace) == RELEASED["memories"]
    assert sorted(proposal.proposal_id for proposal in workspace.proposals()) == RELEASED["proposals"]
    old.run("approve", "--all", "--apply")
    old.run("sync")
    found = workspace.search("Helix printer ticket")
    assert sorted(each.scope for each in found) == ["private", "project", "team"]


def test_verify_says_to_export_where_the_bytes_have_changed(old):
    problems = old.json("verify", status=1)["problems"]
    assert {(each["code"], each["path"]) for each in problems} == {
        ("out_of_date", ".sibyl/memory"),
        ("out_of_date", ".sibyl/okf"),
    }
    warnings = old.json("verify", "--allow-stale")["warnings"]
    assert len(warnings) == len(problems)
    assert all(each["remedy"].startswith("Run `memfs export") for each in [*problems, *warnings])
    old.run("export")
    assert old.json("verify", "--strict")["warnings"] == []
    # Nothing that 0.2.1 generated was taken for an edit.
    assert memories(old.open()) == RELEASED["memories"]
