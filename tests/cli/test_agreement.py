"""One idea has one spelling that works in every command."""

from pathlib import Path

import pytest

from tests.support import AGENT


@pytest.mark.parametrize("command", [["remember"], ["propose"], ["task", "add"], ["supersede", "old"]])
@pytest.mark.parametrize("body", [["Text"], ["--body", "Text"], ["--content", "Text"]])
def test_a_title_and_a_body(project, command, body):
    project.remember("Old")
    project.run(*command, "New", *body)
    workspace = project.open()
    assert (workspace.proposals() or [workspace.show("new")])[0].body == "Text"


def test_scope_preview_and_apply(project):
    assert project.json("propose", "New", "--scope", "private")["receipt"]["scope"] == "private"
    assert project.json("export", "--dry-run")["preview"]
    assert project.json("reflect", "We chose pnpm because npm is slow.", "--apply")["persisted"]
    assert "same thing" in project.error("remember", "A", "b", "--body", "c", status=2)["message"]


def test_a_review_date_is_set_changed_and_taken_away(project):
    project.run("propose", "Keys", "--expires", "2030-01-01")
    project.run("approve", "prop", "--apply")
    assert project.open().show("keys").expires == "2030-01-01"
    for typed, stored in (("1 March 2031", "2031-03-01"), ("", None)):
        project.run("correct", "keys", "-a", "revise", "--expires", typed)
        assert project.open().show("keys").expires == stored


def test_a_tasks_paths_change(project):
    project.run("task", "add", "Upgrade", "--path", "a.py")
    assert project.json("task", "update", "upgrade", "--path", "b.py")["paths"] == ["b.py"]


def test_only_the_very_same_open_task_is_one_task(project):
    add = project.open().task_add
    assert add("Upgrade").id == add("Upgrade").id != add("Upgrade", priority="high").id
    assert add("Release", status="done").id != add("Release", status="done").id


def test_a_person_who_writes_what_was_proposed_has_it_at_once(project):
    project.open(AGENT).remember("Same", "text", type="rule", scope="project")
    made = project.json("remember", "Same", "text", "--scope", "project", "--tags", "mine")
    shown = project.open().show(made["id"])
    assert (made["status"], shown.recallable, shown.type, shown.tags) == ("active", True, "rule", ["mine"])
    assert project.open().proposals() == []


def test_a_reader_gets_the_current_memory_of_a_name_and_a_writer_must_choose(project):
    workspace = project.open()
    new = workspace.supersede(
        project.remember("Pnpm", "8"), "Pnpm", "We chose 9 because it is fast."
    ).record_id
    copy = workspace.share(project.remember("Mine", scope="private"), apply=True).items[0].id
    assert (workspace.show("pnpm").id, workspace.inspect("mine").source_id) == (new, copy)
    assert project.json("reflect", "pnpm")["source_id"] == new
    assert project.error("tombstone", "pnpm")["code"] == "ambiguous"


def test_paths_may_be_path_objects(project):
    project.remember("Pool", type="risk", paths=[Path("src/db.py")])
    assert [each.title for each in project.open().precheck(Path("src/db.py")).warnings] == ["Pool"]


def test_a_type_that_one_project_imported_filters_them_all(project, tmp_path):
    project.write("a.md", "---\ntype: howto\n---\n# Deploy\n\nText.\n")
    project.run("import", "a.md")
    (tmp_path / "other").mkdir()
    project.execute("sh", "-c", "cd ../other && memfs init")
    listed = project.json("list", "--type", "howto,task", "--all-projects")["memories"]
    assert [memory["title"] for memory in listed] == ["Deploy"]
    assert project.error("list", "--type", "hotwo", "--all-projects", status=2)["code"] == "usage"


def test_a_receipts_git_command_works_with_any_folder(project):
    project.run("export", "--output", "my docs")
    step = project.json("remember", "New", "--scope", "project")["receipt"]["next_step"]
    project.execute("sh", "-c", step.split("`")[1])
    assert "my docs/index.md" in project.git("ls-files")


def test_init_says_that_it_is_inside_another_project(project):
    (project / "src").mkdir()
    first, again = (project.execute("sh", "-c", "cd src && memfs init").stdout for _ in range(2))
    assert "The project at .. is not recalled" in first
    assert "delete this .sibyl/" in first
    assert "The project at .. is not recalled" in again
    assert "delete" not in again
