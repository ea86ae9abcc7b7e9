import json
import shutil

import pytest

from memfs.model.content import Content
from memfs.model.ids import digest
from memfs.store.objects import CONTENT, Objects, object_path
from tests.support import Checkout, cloud_key, copy_of, tree, union

NOTE = ".sibyl/memory/notes/note-first.md"


@pytest.fixture
def verified(project):
    project.remember("First", "one")
    project.remember("Second", "two")
    return project


def codes(checkout, *options, status=1):
    report = checkout.json("verify", *options, status=status)
    assert all(problem["remedy"] for problem in report["problems"])
    return sorted(problem["code"] for problem in report["problems"])


def test_it_writes_nothing_and_needs_no_cache(verified):
    shutil.rmtree(verified / ".sibyl/cache")
    before = tree(verified.path), tree(verified.home)
    assert verified.json("verify", "--strict")["objects"] == 4
    assert (tree(verified.path), tree(verified.home)) == before


@pytest.mark.smoke
def test_every_problem_is_listed(verified):
    verified.write(NOTE, "edited")
    (verified / ".sibyl/memory/tasks.md").unlink()
    name = next(name for name, data in tree(verified / ".sibyl/store").items() if b'"two"' in data)
    verified.write(f".sibyl/store/{name}", "{}")
    assert codes(verified) == ["damaged_object", "missing_file", "modified_file", "out_of_date"]


def test_out_of_date_is_accepted_only_when_asked_and_intact(verified, tmp_path):
    other = copy_of(verified, tmp_path / "other")
    other.remember("Third")
    union(verified, other)
    assert codes(verified) == ["out_of_date"]
    assert codes(verified, "--allow-stale", status=0) == []
    assert "memfs export" not in verified.run("verify", "--allow-stale").stdout
    verified.write(NOTE, "edited")
    assert codes(verified, "--allow-stale") == ["modified_file"]


def test_a_file_that_memfs_does_not_own_fails_only_under_strict(verified):
    verified.write(".sibyl/memory/notes/mine.md", "mine")
    assert codes(verified, status=0) == []
    assert codes(verified, "--strict") == ["unowned_file"]


def test_manifest_only_needs_no_store_and_checks_the_digest(verified, tmp_path):
    bare = Checkout(tmp_path / "bare")
    shutil.copytree(verified / ".sibyl/memory", bare / "export")
    assert codes(bare, "export", "--manifest-only", status=0) == []
    manifest = json.loads((bare / "export/manifest.json").read_text())
    bare.write("export/manifest.json", json.dumps(manifest | {"content_digest": "0" * 64}))
    assert codes(bare, "export", "--manifest-only") == ["wrong_digest"]
    bare.write("export/manifest.json", "[]")
    assert codes(bare, "export", "--manifest-only") == ["bad_manifest"]


def test_strict_runs_the_gate_on_objects_made_by_hand_but_honours_an_override(verified):
    rule = verified.error("remember", "Key", cloud_key(), "--scope", "project")["message"].split("'")[1]
    verified.run("remember", "Key", cloud_key(), "--scope", "project", "--allow", rule, "--reason", "Revoked")
    assert codes(verified, "--strict", status=0) == []
    data = Content("note_byhand", "By hand", "by-hand", cloud_key("R")).to_bytes()
    verified.write(f".sibyl/store/content/{digest(data)[:2]}/{digest(data)[2:]}", data)
    assert codes(verified, "--strict") == ["policy"]
    assert cloud_key("R") not in verified.run("verify", "--strict", status=1).stdout


def test_a_project_large_enough_for_a_second_process_is_gated_and_checked_alike(project):
    for number in range(3000):
        project.write(f"notes/{number}.md", f"# Note number {number}\n")
    leaks = ["notes/!first.md", "notes/last.md"]
    for path in leaks:
        project.write(path, f"# Leak\n\nUse {cloud_key()}\n")
    assert [note["path"] for note in project.json("import", "notes")["left_out"]] == leaks
    project.run("export", "--notes", "all")
    project.run("verify")
    name = min(project.notes())
    project.write(f".sibyl/memory/notes/{name}", "Changed.\n")
    (problem,) = project.json("verify", status=1)["problems"]
    assert (problem["code"], problem["path"]) == ("modified_file", f".sibyl/memory/notes/{name}")
    names = Objects(str(project / ".sibyl")).names(CONTENT)
    damaged = {f".sibyl/{object_path(CONTENT, each)}" for each in (names[0], names[-1])}
    for path in damaged:
        project.write(path, "Damaged.\n")
    found = {(problem["code"], problem["path"]) for problem in project.json("verify", status=1)["problems"]}
    assert {path for code, path in found if code == "damaged_object"} == damaged
    assert [path for code, path in found if code == "modified_file"] == [f".sibyl/memory/notes/{name}"]


def test_an_export_of_all_notes_is_derived_alike(project, tmp_path):
    project.open().export(notes="all", hydrate=False)
    project.remember("Twin", "One. " * 200)
    project.open().correct(project.remember("Twin", "Two."), "revise", body="Three.")
    project.remember("Unexported", type="episode")
    assert codes(project, status=0) == []
    other = copy_of(project, tmp_path / "other")
    other.remember("New")
    union(project, other)
    assert codes(project) == ["out_of_date"]


def test_on_a_branch_it_does_not_advise_the_export_that_would_conflict(verified):
    verified.commit()
    verified.git("switch", "-qc", "topic")
    verified.remember("Third")
    assert "--allow-stale" in verified.error("verify")["hint"]
    verified.commit()
    verified.git("switch", "-q", "main")
    verified.git("merge", "-q", "topic")
    assert verified.error("verify")["hint"] == "Run `memfs export`."
