import pytest

from memfs.store.cache import database
from tests.support import AGENT, copy_of, union

WORDS = ("zanzibar", "quagga", "narwhal", "pangolin", "okapi", "tapir", "ibex")


def remaining(checkout):
    return {word: files for word in WORDS if (files := checkout.holding(word))}


def with_text_everywhere(project):
    """One word each in a title, a body, a tag, a revision, a reason, a proposal and hand edits."""
    workspace = project.open()
    id_ = project.remember("Zanzibar", "quagga", tags=["narwhal"], type="decision")
    project.remember("Bystander", "Unrelated text.")
    workspace.export(project / "docs/memory")
    workspace.correct(id_, "revise", body="pangolin", reason="okapi")
    project.open(AGENT).correct(id_, "revise", body="tapir")
    project.commit()
    project.write(".sibyl/memory/notes/decision-zanzibar.md", "ibex")
    recent = project / ".sibyl/memory/recent.md"
    project.write(recent, recent.read_text().replace("> pangolin", "> pangolin ibex"))
    workspace.export()
    workspace.proposals()
    assert set(remaining(project)) == set(WORDS)
    return id_


@pytest.mark.parametrize("action", ["redact", "delete"])
def test_no_word_is_left(project, action):
    id_ = with_text_everywhere(project)
    receipt = project.json("correct", id_, "--action", action, "--reason", "Names the quagga", "--yes")
    assert remaining(project) == {}
    assert (receipt["reversible"], receipt["commits"]) == (False, [project.git("rev-parse", "HEAD")])
    assert "rotate" in receipt["notes"][-1]
    assert project.error("correct", id_, "-a", "restore")["code"] == "erased"
    assert list(project.notes()) == ["note-bystander.md"]
    project.run("verify", "--strict")


@pytest.mark.parametrize("command", ["list", "status"])
def test_no_word_is_left_in_a_second_clone_after_a_pull_and_one_command(project, tmp_path, command):
    id_ = with_text_everywhere(project)
    clone = project.clone(tmp_path / "clone", home=tmp_path / "other-home")
    recent = clone / ".sibyl/memory/recent.md"
    clone.write(recent, recent.read_text().replace("> pangolin", "> pangolin ibex"))
    clone.run("export")
    clone.run("proposals")
    project.open().correct(id_, "delete")
    project.commit()
    clone.git("pull", "-q")
    clone.run(command)
    assert remaining(clone) == {}
    assert clone.git("status", "--porcelain") == ""


def test_text_that_a_merge_brings_back_reads_as_erased_and_the_next_write_scrubs_it(project, tmp_path):
    id_ = project.remember("Title", "quagga")
    other = copy_of(project, tmp_path / "other")
    other.open().correct(id_, "revise", body="pangolin")
    other.open(AGENT).correct(id_, "revise", body="tapir")
    project.open().correct(id_, "redact")
    union(project, other)
    for command in (["show", id_], ["correct", id_], ["proposals"]):
        assert not any(word in project.run(*command).stdout for word in WORDS)
    assert "erased_text" in {problem["code"] for problem in project.json("verify", status=1)["problems"]}
    project.run("remember", "Anything")
    assert project.holding("pangolin") == project.holding("tapir") == []
    project.run("verify")


def test_the_preview_names_other_holders_of_the_text(project):
    text = "The staging database is restored every Monday."
    id_ = project.remember("One", text)
    copy = project.remember("Two", f"As noted: {text}", scope="private")
    project.remember("Three", "Something else entirely.")
    assert project.json("correct", id_, "-a", "redact", "--preview")["same_text"] == [copy]


def test_a_holder_is_found_whatever_json_makes_of_the_text(project):
    texts = {"Quoted": 'Say "no" to C:\\temp,\n\tand mean it.', "Han": "数据库" * 8}
    for title, text in texts.items():
        project.remember(title, text)
        holder = project.open().remember(f"Quote of {title}", f"As we know: {text} Indeed.").id
        assert [holder] == project.open().correct(title.lower(), "delete", preview=True).same_text


def test_an_erasure_vacuums_the_cache_once(project, monkeypatch):
    project.remember("Door", "The code is kept by the porter.")
    workspace, vacuumed, rewrite = project.open(), [], database.rewrite
    monkeypatch.setattr(database, "rewrite", lambda each: (vacuumed.append(each), rewrite(each)))
    workspace.correct("door", "delete")
    assert vacuumed == [workspace._checkout.project.cache._database]


def test_an_agent_hides_at_once_and_proposes_the_erasure(project):
    id_ = project.remember("Title", "quagga")
    result = project.json("correct", id_, "-a", "delete", "--yes", "--reason", "okapi", "--actor", AGENT)
    assert (result["applied"], project.notes(), project.open().show(id_).flags) == (False, {}, ["hidden"])
    assert project.open().show(id_).body == "quagga"
    assert project.json("approve", result["proposal_id"], "--apply")["record_status"] == "deleted"
    assert remaining(project) == {}


def test_an_agent_erases_its_own_private_memory_by_itself(project):
    id_ = project.open(AGENT).remember("Zanzibar", "quagga").id
    assert project.open(AGENT).correct(id_, "delete").applied
    assert remaining(project) == {}


def test_an_erased_source_is_left_out_until_it_is_imported_again(project):
    source = project.write("docs/zanzibar.md", "---\nstatus: okapi\n---\n# Title\n\nquagga\n")
    project.write("docs/other.md", "# Other\n\nText.\n")
    id_ = project.json("import", "docs")["memories"][1]["id"]
    assert project.json("correct", id_, "-a", "redact", "-y")["source_files"] == ["docs/zanzibar.md"]
    project.write("docs/third.md", "# Third\n\nText.\n")
    assert "--again" in project.json("import")["left_out"][0]["reason"]
    assert {name for names in remaining(project).values() for name in names} == {"docs/zanzibar.md"}
    source.write_text("# Title\n\nClean.\n")
    (entry,) = project.json("import", source, "--again")["memories"]
    assert entry["id"] != id_
    assert project.json("import")["unchanged"] == 3


def test_a_reason_that_two_memories_share_goes_with_either(project):
    old = project.remember("Old")
    project.open().supersede(old, "New", reason="It named the okapi")
    base = project.commit()
    project.open().correct(old, "redact")
    assert remaining(project) == {}
    project.run("verify", "--base", base)
