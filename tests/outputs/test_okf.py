import json
import shutil
import subprocess

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import memfs
from memfs import MemfsError
from memfs.core.transaction import transaction
from memfs.model.content import Content
from memfs.model.plan import Edit, Plan, edit_with_text
from memfs.model.revision import Revision
from memfs.outputs import concepts
from memfs.store.objects import Objects
from memfs.store.scan import Scan
from tests.support import AGENT, cloud_key, new_project, tree


@pytest.fixture
def other(tmp_path):
    return new_project(tmp_path / "other")


@pytest.fixture
def bundle(tmp_path):
    return tmp_path / "bundle"


def lineage(project):
    scan = Scan(Objects(str(project / ".sibyl")))
    return {id_: sorted(history) for id_, history in scan.histories.items()}, {
        name: scan.content(name) for name in scan.owners
    }


def forge(project, *edits, scope="project"):
    """Put in a store what no command would."""
    with transaction(project.open()._checkout) as tx:
        tx._commit(tx.checkout.store(scope), Plan("remember", edits))


def varied(project):
    workspace = project.open()
    old = project.remember("Use npm", "It is what we have.", type="decision")
    new = project.remember(
        'Use "pnpm": 数据\n---', "---\nFaster.", type="decision", tags=["NO"], paths=["*.json"]
    )
    workspace.correct(old, "superseded", replacement=new, reason="Slow")
    workspace.correct(project.remember("Wrong", "A unicorn."), "wrong", reason="Untrue")
    workspace.correct(project.remember("Hidden", "A unicorn."), "hide", reason="Later")
    workspace.task_add("Migrate")
    return old, new


def test_the_bundle_conforms_and_nothing_retracted_reads_as_current(project, bundle):
    old, new = varied(project)
    assert project.json("export", "okf", "--output", bundle)["one_off"]
    pages = {name: data.decode() for name, data in tree(bundle).items() if name.endswith(".md")}
    assert pages.pop("index.md").startswith('---\nokf_version: "0.2"\n---\n')
    assert pages.pop("log.md").startswith("# Log\n\n## 2")
    concepts = {keys["id"]: keys for keys in (yaml.safe_load(p.split("\n---\n")[0]) for p in pages.values())}
    assert sorted(keys["type"] for keys in concepts.values()) == ["Decision", "Decision", "Task"]
    assert (concepts[old]["status"], concepts[new]["status"], concepts[new]["tags"]) == (
        "deprecated",
        "stable",
        ["NO"],
    )
    assert "unicorn" not in "".join(pages.values())
    project.run("verify", bundle)


def test_a_concept_gives_back_the_keys_that_were_imported(project, bundle):
    keys = {
        "type": "BigQuery Table",
        "description": "One row for each parcel.",
        "runtime": "bigquery",
        "parameters": [{"name": "day", "required": True, "limit": 7}],
        "generated": {"by": "human:ana", "at": "2026-01-02T10:00:00Z"},
        "verified": [{"by": "human:bo", "at": "2026-02-01T10:00:00Z"}],
        "sources": [{"resource": "https://example.org/a"}],
        "odd: key\nstatus": "no",
    }
    project.write("kb/parcels.md", f"---\n{yaml.safe_dump(keys)}stale_after: 2030-01-01\n---\nText.\n")
    project.write("kb/plain.md", "---\nverified: true\nsources: books\nowner: ana\n---\nText.\n")
    workspace = project.open()
    workspace.import_(project / "kb")

    def exported(name):
        workspace.export_okf(bundle)
        (page,) = (data for path, data in tree(bundle).items() if path.endswith(f"{name}.md"))
        return yaml.safe_load(page.decode().split("\n---\n")[0])

    expected = keys | {"stale_after": "2030-01-01T00:00:00Z", "status": "stable"}
    assert {key: value for key, value in exported("parcels").items() if key in expected} == expected
    assert exported("plain").keys() & {"verified", "sources", "owner"} == {"owner"}
    workspace.correct("parcels", "revise", body="Other text.")
    assert "verified" not in exported("parcels")


def test_okf_validate_accepts_it(project, bundle):
    varied(project)
    project.open().export_okf(bundle)
    subprocess.run(["okf", "validate", bundle], check=True)


TEXT = st.text(st.characters(codec="utf-8") | st.sampled_from("\n-#:`@"), max_size=30)
ACTIONS = (
    "add",
    "add",
    "task",
    "propose",
    "revise",
    "wrong",
    "hide",
    "restore",
    "superseded",
    "redact",
    "delete",
)


@pytest.mark.slow
@settings(max_examples=15)
@given(steps=st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 9), TEXT), min_size=4, max_size=10))
def test_the_round_trip_loses_nothing(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("trip")
    first, second = (new_project(folder / name, git=False) for name in ("first", "second"))
    workspace, ids = first.open(), [first.remember("First")]
    for action, pick, text in steps:
        id_ = ids[pick % len(ids)]
        try:
            if action == "add":
                ids.append(first.remember(text, text, tags=[text], type="rule"))
            elif action == "task":
                workspace.task_add(text)
            elif action == "propose":
                first.open(AGENT).remember("Proposed", text, scope="project")
            else:
                more = {"revise": {"body": text}, "superseded": {"replacement": ids[-1]}}.get(action, {})
                workspace.correct(id_, action, reason=text or "Why", **more)
        except MemfsError as error:
            # The memory is erased or cannot take that replacement, or the text is blank.
            is_blank = "needs a title" in error.message and not text.strip()
            assert is_blank or error.code in ("erased", "bad_target", "cycle"), f"{error.code}: {error}"
    workspace.export(notes=3)
    exported = workspace.export_okf(folder / "bundle")
    assert second.open().import_(folder / "bundle").left_out == []
    assert lineage(second) == lineage(first)
    assert second.digest() == first.digest()
    assert second.open().export_okf(folder / "again").content_digest == exported.content_digest
    assert second.open().verify(strict=True).ok
    assert second.open().import_(folder / "bundle").import_id is None


def test_init_restores_a_bundle_whose_line_ends_git_converted(project, repo, bundle):
    varied(project)
    project.open().export_okf(bundle)
    for name, data in tree(bundle).items():
        (bundle / name).write_bytes(data.replace(b"\n", b"\r\n"))
    imported = repo.json("init", "--import", bundle, "--scope", "project")["imported"]
    assert (imported["added"], imported["left_out"], repo.digest()) == (5, [], project.digest())
    assert len(repo.open().import_status(imported["import_id"]).memories) == 5


def test_erasure_reaches_old_revisions_and_reasons_in_kept_bundles(project):
    project.write(".gitignore", "/backup/\n")
    ids = [project.remember("Zebra", "A zebra.", scope=scope) for scope in ("project", "private")]
    project.json("export", "okf")
    project.json("export", "okf", "--scope", "private", "--output", "backup")
    assert "backup" not in (project / ".sibyl/memfs.json").read_text()
    assert (project / "backup").stat().st_mode & 0o077 == 0
    for id_, place in zip(ids, (".sibyl/okf/", "backup/"), strict=True):
        project.open().correct(id_, "revise", body="A quagga.", reason="No zebra")
        assert any(name.startswith(place) for name in project.holding("quagga"))
    project.git("checkout", "-q", "-b", "topic")
    for id_ in ids:
        project.open().correct(id_, "redact", reason="No")
    assert project.holding("zebra") == project.holding("quagga") == []
    assert project.open().verify(strict=True).ok
    project.run("export", "okf", "--remove")
    project.run("export", "okf", "--scope", "private", "--output", "backup", "--remove")
    assert not (project / "backup").exists()
    assert not (project / ".sibyl/okf").exists()


def test_private_memory_stays_out_of_git(project, other, bundle):
    id_ = project.remember("Okapi", scope="private")
    project.open().export_okf()
    assert not any(b"kapi" in data for data in tree(project.path).values())
    for place in ("docs/mine", ".sibyl/mine", other / "mine"):
        assert project.error("export", "okf", "--scope", "private", "-o", place)["code"] == "unsafe_path"
    project.open().export_okf(bundle, scope="private")
    assert other.error("import", bundle, "--scope", "project", status=2)["code"] == "usage"
    other.open().import_(bundle)
    assert other.open().show(id_).scope == "private"


def test_a_private_bundle_that_git_has_come_to_track_only_loses_text(project):
    project.write(".gitignore", "/backup/\n")
    id_ = project.remember("Zebra", scope="private")
    project.open().export_okf(project / "backup", scope="private")
    project.git("add", "-f", "backup")
    project.remember("Okapi", scope="private")
    project.open().correct(id_, "redact", reason="No")
    assert project.holding("zebra") == []
    assert not any(b"kapi" in data for data in tree(project.path).values())


def test_an_export_does_not_replace_a_bundle_that_holds_more(project, other, bundle):
    project.remember("Only copy")
    project.open().export_okf(bundle)
    shutil.rmtree(project / ".sibyl/store")
    before = tree(bundle)
    for checkout in (project, other):
        assert checkout.error("export", "okf", "-o", bundle)["code"] == "other_project"
    assert tree(bundle) == before


def test_an_agent_gets_only_proposals_unless_the_bundle_is_committed(project, other):
    varied(project)
    pending = project.open(AGENT).remember("Planted", scope="project").id
    project.open().approve(pending)
    project.open().export_okf(other / "bundle")
    for scope in ("project", "private"):
        other.open(AGENT).import_(other / "bundle", scope=scope, preview=scope == "private")
    assert [proposal.status for proposal in other.open().proposals()] == ["pending"]
    assert other.notes() == {}

    third = new_project(other.path.with_name("third"))
    project.open().export_okf(third / "bundle")
    third.commit()
    third.open(AGENT).import_(third / "bundle")
    assert lineage(third) == lineage(project)


def test_a_known_memory_gets_a_plain_revision_at_most(project, other, bundle):
    ahead, both, erased_there, erased_here = (project.remember(word) for word in ("A", "B", "C", "Zebra"))
    project.open().export_okf(bundle)
    other.open().import_(bundle)
    for checkout, id_ in ((project, ahead), (project, both), (other, both)):
        checkout.open().correct(id_, "revise", body=checkout.path.name, reason="Why")
    project.open().correct(erased_there, "redact", reason="No")
    other.open().correct(erased_here, "redact", reason="No")
    project.open().export_okf(bundle)
    imported = other.json("import", bundle)
    assert [(entry["id"], entry["outcome"]) for entry in imported["memories"]] == [(ahead, "revised")]
    assert {note["path"].partition("#")[2] for note in imported["left_out"]} == {
        both,
        erased_there,
        erased_here,
    }
    assert [other.open().show(id_).body for id_ in (ahead, both)] == ["project", "other"]
    assert other.open().show(erased_there).title == "C"
    assert other.holding("zebra") == []


def test_a_forged_bundle_cannot_erase_or_smuggle(project, other, bundle):
    victim = other.remember("Keep me")
    forge(
        project,
        Edit(Revision("note_eraser", "note", flags=["redacted"], links={"derived_from": [victim]})),
        edit_with_text(Revision("note_secret", "note"), Content("", "Key", body=cloud_key())),
        edit_with_text(Revision("note_tucked", "note"), Content("", "Key", data={"k": cloud_key()})),
        edit_with_text(Revision("note_fine", "note"), Content("", "Fine")),
    )
    project.open().export_okf(bundle)
    imported = other.open().import_(bundle)
    assert ([entry.id for entry in imported.memories], len(imported.left_out)) == (["note_fine"], 3)
    assert other.open().show(victim).title == "Keep me"
    assert other.holding(cloud_key()) == other.holding("note_eraser") == []
    assert other.open().verify(strict=True).ok
    assert json.loads((other / ".sibyl/memfs.json").read_text())["project"]["name"] == "other"


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("{}")])
def test_a_bundle_that_lost_an_operation_is_refused(project, other, bundle, damage):
    varied(project)
    project.open().export_okf(bundle)
    damage(next((bundle / ".memfs/store/ops").glob("*/*")))
    assert other.error("import", bundle)["code"] == "bad_bundle"
    assert lineage(other) == ({}, {})
    other.open().import_(bundle, format="markdown", scope="project")
    assert (
        [name for name in other.notes() if "npm" in name]
        == [name for name in other.notes() if "pnpm" in name]
        != []
    )


def test_other_tools_additions_come_along_and_their_edits_are_named(project, tmp_path, bundle):
    project.remember("Ours", "Text.")
    project.open().export_okf(bundle)
    (bundle / "theirs.md").write_text("---\ntype: Playbook\ntitle: Theirs\n---\nSteps.\n")
    concept = bundle / "memories/note-ours.md"
    concept.write_text(concept.read_text() + "More.\n")
    (tmp_path / "new").mkdir()
    imported = memfs.init(tmp_path / "new", imports=[bundle], scope="project").imported
    assert sorted(entry.title for entry in imported.memories) == ["Ours", "Theirs"]
    assert [note.path for note in imported.left_out] == [str(concept)]


def test_a_later_export_renders_only_what_changed_and_gives_the_same_bytes(project, tmp_path, monkeypatch):
    monkeypatch.setattr("memfs.outputs.known_concepts._WORTH_NOTING", 1)
    old, new = varied(project)
    edited, same = project.remember("Edited", "By hand."), project.remember("Same", 'Still "so".')
    project.write("kb/parcels.md", "---\ntype: Table\ndescription: |\n  One row\n  a parcel.\n---\nText.\n")
    workspace, rendered, render = project.open(), [], concepts._concept
    workspace.import_(project / "kb")
    workspace.export_okf(tmp_path / "kept")
    # The memory that it replaced links to it, by its title.
    workspace.correct(new, "revise", title="Use yarn")
    (tmp_path / "kept/memories/note-edited.md").write_text("")
    monkeypatch.setattr(concepts, "_concept", lambda m, *rest: rendered.append(m.id) or render(m, *rest))
    workspace.export_okf(tmp_path / "kept")
    assert {old, new, edited} <= set(rendered)
    assert same not in rendered
    workspace.export_okf(tmp_path / "fresh")
    assert tree(tmp_path / "kept") == tree(tmp_path / "fresh")


@pytest.mark.parametrize("kind", ["content", "ops"])
def test_an_object_that_was_damaged_in_place_stays_out_of_the_bundle(project, bundle, kind):
    project.remember("Use npm", "It is what we have.")
    workspace = project.open()
    workspace.list()
    for path in (project / ".sibyl/store" / kind).glob("*/[0-9a-f]*"):
        path.write_bytes(path.read_bytes() + b"tampered")
    assert workspace.export_okf(bundle).memories == 0
    assert not any(b"tampered" in data for data in tree(bundle).values())
