"""The site's folder: whose files are in it, and what becomes of it when text is withheld or erased."""

import json
import shutil

import pytest

from memfs import MemfsError
from tests.support import AGENT, HUMAN, Checkout, new_project, tree


def holding(folder, word="wombat"):
    return [name for name, data in tree(folder).items() if word.encode() in data.lower()]


def lasting(folder):
    return {name: data for name, data in tree(folder).items() if "/cache/" not in name}


def refusal(project, output):
    with pytest.raises(MemfsError) as refused:
        project.open().export_html(output)
    return refused.value.code


@pytest.mark.parametrize(
    ("action", "actor", "place"),
    [
        ("delete", HUMAN, "project/.sibyl/site"),
        ("redact", HUMAN, "elsewhere"),
        ("mark_sensitive", HUMAN, "project/public"),
        ("hide", HUMAN, "elsewhere"),
        ("redact", AGENT, "project/.sibyl/site"),
    ],
)
def test_withholding_or_erasing_takes_the_site_down(project, tmp_path, place, action, actor):
    folder, id_ = tmp_path / place, project.remember("Wombat", "Ask wombat.")
    project.remember("Other", "It stays.")
    project.commit()
    project.open().export_html(folder)
    (folder / "mine.txt").write_text("Mine.")
    assert len(holding(folder)) > 2

    done = project.open(actor).correct(id_, action)
    assert holding(folder) == []
    assert "taken down" in (folder / "index.html").read_text()
    assert (folder / "mine.txt").exists()
    assert any("taken down" in (state.problem or "") for state in done.receipt.outputs)
    project.open().export_html(folder)
    assert holding(folder, "it stays") and not holding(folder)


@pytest.mark.parametrize(("action", "then"), [("redact", "list"), ("mark_sensitive", "status")])
def test_what_a_pull_brings_takes_the_site_down(project, tmp_path, action, then):
    id_ = project.remember("Wombat", "Ask wombat.")
    project.commit()
    clone = project.clone(tmp_path / "clone")
    clone.open().export_html()
    project.open().correct(id_, action)
    project.commit()
    clone.git("pull", "-q")
    assert holding(clone / ".sibyl/site")
    getattr(clone.open(), then)()
    assert holding(clone / ".sibyl/site") == []


def test_a_site_from_an_older_branch_is_taken_down_on_one_that_withholds_its_text(project):
    person, id_ = project.open(), project.remember("Wombat", "Ask wombat.")
    project.commit()
    project.git("branch", "older")
    person.export_html()
    person.correct(id_, "hide")
    project.commit()
    person.remove_export(format="html")
    project.git("switch", "-q", "older")
    person.export_html()
    project.git("switch", "-q", "main")
    assert holding(project / ".sibyl/site")
    assert "taken down" in project.run("status").stdout
    assert holding(project / ".sibyl/site") == []


def test_erasing_a_proposal_takes_the_site_down(project):
    project.commit()
    proposal = project.open(AGENT).remember("Wombat", "Ask wombat.", scope="project").proposal_id
    project.open().export_html()
    assert holding(project / ".sibyl/site")
    project.open().reject(proposal, erase=True)
    assert holding(project / ".sibyl/site") == []


def test_other_changes_leave_the_site_alone(project):
    person, id_ = project.open(), project.remember("Retries", "Three.")
    person.export_html()
    before = tree(project / ".sibyl/site")
    person.correct(id_, "wrong")
    person.correct(project.remember("Later", "Never in the site."), "delete")
    assert tree(project / ".sibyl/site") == before
    assert person.verify(strict=True).failure() is None


def test_a_site_with_a_damaged_record_is_taken_down_and_one_that_moved_with_the_project_too(
    project, tmp_path
):
    id_ = project.remember("Wombat", "Ask wombat.")
    project.open().export_html()
    project.write(".sibyl/site/memfs-site.json", "{")
    moved = Checkout(shutil.move(project.path, tmp_path / "moved"))
    moved.open().correct(id_, "hide")
    assert holding(moved / ".sibyl/site") == []


def test_an_export_changes_only_its_own_files(project, tmp_path):
    folder, person = project / "public", project.open()
    project.git("switch", "-q", "-c", "kept")
    kept = project.remember("Kept")
    project.commit()
    project.git("switch", "-q", "-c", "more")
    dropped = project.remember("Dropped")
    project.commit()
    project.write("public/CNAME", "memory.example.com")
    assert person.export_html(folder, preview=True).written > 2 and [*tree(folder)] == ["CNAME"]
    person.export_html(folder)
    assert person.export_html(folder).written == 0
    assert project.git("status", "--porcelain", "-uall", "public") == "?? public/CNAME"

    shutil.copy(folder / f"memories/{dropped}.html", folder / "memories/copy.html")
    (tmp_path / "outside.html").write_text("Outside.")
    (folder / "memories/link.html").symlink_to(tmp_path / "outside.html")
    project.git("switch", "-q", "kept")
    assert person.export_html(folder).removed == 1
    assert {*tree(folder / "memories")} == {f"{kept}.html", "copy.html", "link.html"}
    assert (
        "Removed the export from public" in project.run("export", "html", "-o", "public", "--remove").stdout
    )
    assert {*tree(folder)} == {"CNAME", "memories/copy.html", "memories/link.html"}
    assert (tmp_path / "outside.html").read_text() == "Outside."


def test_a_place_that_is_not_the_sites_is_refused(project, tmp_path):
    project.remember("Retries")
    project.write("src/main.py", "pass\n")
    (tmp_path / "away").mkdir()
    (project / "link").symlink_to(tmp_path / "away")
    new_project(tmp_path / "other").open().export_html(tmp_path / "theirs")
    for name in ("taken", "linked"):
        project.open().export_html(project / name)
    project.write("taken/index.html", "Mine.")
    shutil.rmtree(project / "linked/memories")
    (project / "linked/memories").symlink_to(tmp_path / "away")

    before = lasting(tmp_path)
    for code, names in {
        "not_an_export": ["src", "src/main.py", "taken"],
        "unsafe_path": [".", ".git/site", ".sibyl/store/site", ".sibyl/memory", "link", "linked"],
        "other_project": ["../theirs"],
    }.items():
        assert {name: refusal(project, project / name) for name in names} == dict.fromkeys(names, code)
    assert lasting(tmp_path) == before


def test_the_settings_cannot_ask_for_a_site(project):
    settings = json.loads((project / ".sibyl/memfs.json").read_text())
    settings["outputs"].append({"path": "public", "options": {"format": "html"}})
    project.write(".sibyl/memfs.json", json.dumps(settings))
    assert refusal(project, project / "public") == "bad_settings"


@pytest.mark.parametrize("command", ["correct retries -a hide", "help all"])
def test_no_other_command_loads_the_site(project, command):
    project.remember("Retries")
    project.open().export_html()
    loaded = project.run(*command.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "memfs_cli" in loaded and "jinja2" not in loaded and "memfs.site" not in loaded
