"""What `diff` says of a branch's changes to memfs.json."""

import json

import pytest

from tests.support import cloud_key


@pytest.fixture
def branch(project):
    for title in ("One", "Two"):
        project.remember(title, type="rule")
    project.remember("Three", type="fact")
    project.run("export", "agents", "--format", "cursor")
    project.commit()
    project.git("switch", "-qc", "topic")
    return project


def edit(project, **keys):
    settings = json.loads((project / ".sibyl/memfs.json").read_text())
    project.write(".sibyl/memfs.json", json.dumps(settings | keys))


def test_options_and_removed_outputs_are_counted_in_notes(branch):
    branch.run("export", "--type", "fact")
    branch.run("export", "agents", "--format", "cursor", "--remove")
    outputs = branch.json("diff", "main")["outputs"]
    assert [(each["output"], each["change"], each["notes_removed"]) for each in outputs] == [
        (".cursor/rules", "removed", 2),
        (".sibyl/memory", "changed", 2),
    ]
    assert outputs[1]["options"] == [{"key": "types", "before": "[]", "after": '["fact"]'}]
    assert "removes 4 notes" in branch.run("diff", "main").stdout


def test_spaces_exports_and_unknown_keys_are_listed_as_text(branch):
    edit(branch, exports={"auto": "never"}, spaces={"s": {"agents": ["agent:x"]}}, odd=f"`\n# {cloud_key()}")
    assert [each["key"] for each in branch.json("diff", "main")["settings"]] == [
        "exports.auto",
        "odd",
        "spaces",
    ]
    report = branch.run("diff", "main").stdout
    assert '`exports.auto`: `"never"`, was `"default-branch"`' in report and "agent:x" in report
    assert cloud_key() not in report and "\n# " not in report and "changes no memory" not in report


def test_reformatting_and_spelling_out_a_default_change_nothing(branch):
    edit(branch, exports={})
    assert "changes no memory" in branch.run("diff", "main").stdout


def test_a_reviewer_who_names_the_branch_under_review_is_told_to_switch_to_it(branch):
    branch.remember("Four")
    branch.commit()
    assert not branch.json("diff", "main")["behind"]
    branch.git("switch", "-q", "main")
    assert "`topic` has changes to memory that this checkout lacks" in branch.run("diff", "topic").stdout
    branch.git("merge", "-q", "--squash", "topic")
    branch.commit()
    assert "lacks" not in branch.run("diff", "topic").stdout
