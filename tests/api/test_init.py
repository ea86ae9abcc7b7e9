import hashlib
import json
import shutil

import pytest

from tests.support import ROOT, Checkout, cloud_key, tree


def sibyl_export(checkout, notes):
    """An export in Sibyl's format, which has no `memfs` key in its manifest."""
    files = {
        "index.md": '---\ntype: "Sibyl Memory Index"\nsibyl_schema_version: "sibyl-memory-files-v1"\n---\n'
    }
    for id_, body in notes.items():
        keys = {"type": "Sibyl Rule", "title": id_, "timestamp": "2026-07-01T02:30:00+09:00", "sibyl_id": id_}
        keys |= {"sibyl_schema_version": "sibyl-memory-files-v1", "sibyl_kind": "memory_note"}
        head = "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items())
        footer = f"## Provenance\n\n- Sibyl id: `{id_}`\n"
        files[f"notes/rule-concept-{id_}.md"] = (
            f'---\n{head}sibyl_entity_type: "rule"\n---\n\n# {id_}\n\n{body}\n\n{footer}'
        )
    for name, text in files.items():
        checkout.write(f".sibyl/memory/{name}", text)
    listed = [
        {"path": name, "sha256": hashlib.sha256(text.encode()).hexdigest()} for name, text in files.items()
    ]
    project = {"id": "project_0a1b2c3d4e5f", "name": "ledger"}
    manifest = {"schema_version": "sibyl-memory-files-v1", "project": project, "files": listed}
    checkout.write(".sibyl/memory/manifest.json", json.dumps(manifest))


@pytest.mark.smoke
def test_the_main_job_and_running_it_again(repo):
    shutil.copytree(ROOT / "fixtures/parcel-tracker", repo.path, dirs_exist_ok=True)
    repo.commit()
    result = repo.json("init", "--import", "docs/adr")
    assert (result["imported"]["added"], result["exported"]["notes"]) == (4, 2)
    assert repo.git("status", "--porcelain") == "?? .sibyl/"
    listed = {m["title"]: (m["status"], m["timestamp"]) for m in repo.json("list", "--all")["memories"]}
    assert listed == {
        "1. Poll carriers every five minutes": ("superseded", "2025-02-03"),
        "Store scan times in UTC": ("active", "2025-02-17"),
        "3. Receive carrier webhooks": ("active", "2025-06-09"),
        "Predict arrival times": ("proposed", "2025-10-14"),
    }
    assert repo.open().show("1-poll-carriers-every-five-minutes").links == {
        "superseded_by": [repo.open().show("3-receive-carrier-webhooks").id]
    }
    repo.commit()
    assert repo.json("init", "--import", "docs/adr")["created"] is False
    assert repo.git("status", "--porcelain") == ""


def test_it_works_without_git_and_asks_for_the_scope_of_an_outside_path(tmp_path):
    plain, notes = Checkout(tmp_path / "plain"), Checkout(tmp_path / "notes")
    notes.write("a.md", "# Outside\n\nText.\n")
    assert "--scope" in plain.error("init", "--import", notes.path, status=2)["hint"]
    assert tree(plain.path) == {}
    assert (
        plain.json("init", "--import", notes.path, "--scope", "project", "--name", "N")["project_name"] == "N"
    )
    assert list(plain.notes()) == ["note-outside.md"]
    assert not any(str(tmp_path).encode() in data for data in tree(plain.path).values())


def test_the_projects_own_ignore_rules_drop_no_memory(repo, tmp_path):
    repo.write(".gitignore", "notes/\n*.json\nstore\nops/\n")
    repo.run("init")
    repo.remember("Kept", "one\ntwo")
    repo.commit()
    repo.clone(tmp_path / "clone", "-c", "core.autocrlf=true").run("verify", "--strict")


def test_a_sibyl_export_is_adopted_and_no_note_is_lost(repo):
    sibyl_export(repo, {"rule_aaa": "Never edit a posted entry.", "rule_bbb": f"Upload with {cloud_key()}"})
    result = repo.json("init")
    assert (result["project_id"], result["project_name"]) == ("project_0a1b2c3d4e5f", "ledger")
    shown = repo.json("show", "rule_aaa")
    assert (shown["body"], shown["timestamp"]) == ("Never edit a posted entry.", "2026-07-01T02:30:00+09:00")
    assert list(repo.notes()) == ["rule-rule-aaa.md"]
    (saved,) = result["exported"]["saved_edits"]
    assert "Upload with [masked:" in repo.json("show", saved["id"])["body"]
    assert repo.json("import")["memories"] == []


def test_it_says_where_it_found_notes_or_how_to_add_some(repo):
    assert "memfs import FOLDER" in repo.run("init", "--import", "auto").stdout
    repo.write("AGENTS.md", "Be brief.")
    printed = repo.run("init", "--import", "auto").stdout
    assert "Found notes in AGENTS.md." in printed and "memfs import FOLDER" not in printed
