"""A pull request is the review: what it shows, and what merging and reverting it mean."""

import json
from itertools import count

import pytest

from tests.branches.branches import conflicts, edit_note, mark, note_path, on_branch, recalled
from tests.branches.runner import run_action
from tests.support import AGENT, Checkout

pytestmark = pytest.mark.slow


class Forge:
    """Pull requests on a bare remote, with the Action as their check and after each merge."""

    def __init__(self, project, origin):
        self.project, self.origin = project, origin
        self.folders = (project.path.with_name(f"run-{number}") for number in count())

    def shown(self):
        """The files of the branch's pull request that are not folded away."""
        changed = self.project.git("diff", "--name-only", "--no-renames", "origin/main...HEAD")
        folded = self.project.git("check-attr", "--stdin", "linguist-generated", stdin=changed)
        return [line.split(": ")[0] for line in folded.splitlines() if not line.endswith(": set")]

    def check(self):
        self.project.git("push", "-qf", "origin", "HEAD:refs/pull/1/merge")
        event = {"pull_request.base.sha": self.origin.git("rev-parse", "main")}
        done, summary = run_action(
            self.origin, next(self.folders), "refs/pull/1/merge", event, "pull_request"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return summary

    def squash(self, branch):
        project, before = self.project, self.origin.git("rev-parse", "main")
        project.git("switch", "-q", "main")
        project.git("merge", "-q", "--squash", branch)
        commit = project.commit(branch)
        project.git("push", "-q", "origin", "main")
        done, _ = run_action(self.origin, next(self.folders), "refs/heads/main", {"before": before})
        assert done.returncode == 0, done.stdout + done.stderr
        project.git("pull", "-q", "--ff-only", "origin", "main")
        return commit

    def colleague(self):
        folder = next(self.folders)
        self.project.git("clone", "-q", self.origin.path, folder / "clone")
        return Checkout(folder / "clone", home=folder / "home")


def problems(project, **options):
    return {each.code for each in project.open().verify(allow_stale=True, base="main", **options).problems}


def merge(project, branch):
    """Squash a branch into main, publish that, and do what the Action does."""
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--squash", branch)
    commit = project.commit(branch)
    project.git("push", "-q", "origin", "main")
    project.open("process:ci").export()
    project.commit("Export")
    project.git("push", "-q", "origin", "main")
    assert project.open().verify(strict=True).problems == []
    return commit


@pytest.mark.parametrize("reviewer_steps_in", [False, True])
def test_thirty_notes_are_merged_and_reverted(project, origin, reviewer_steps_in):
    forge, before, old_digest = Forge(project, origin), recalled(project), project.digest()
    project.git("switch", "-q", "-c", "topic")
    agent = project.open(AGENT)
    texts = [(f"Lesson {number}", f"Service {number} retries twice.") for number in range(30)]
    ids = [agent.remember(*text, scope="project").id for text in texts]
    wanted = before | dict(zip(ids, texts, strict=True))
    project.commit()
    assert sorted(forge.shown()) == sorted(note_path(project, id_) for id_ in ids)
    assert len(forge.shown()) == 30 and all(path.endswith(".md") for path in forge.shown())
    assert all(agent.show(id_).unreviewed for id_ in ids)
    if reviewer_steps_in:
        edited = edit_note(project, ids[0], "twice", "three times")
        project.git("rm", "-q", note_path(project, ids[1]))
        project.commit("Apply suggestions")
        wanted[ids[0]] = ("Lesson 0", "Service 0 retries three times.")
        del wanted[ids[1]]
    summary = forge.check()
    if reviewer_steps_in:
        assert "adds 29 memories, retires 1 memory" in summary and "three times" in summary

    squashed = forge.squash("topic")
    colleague = forge.colleague()
    assert recalled(colleague) == recalled(project) == wanted
    assert not any(colleague.open(AGENT).show(id_).unreviewed for id_ in wanted)
    assert colleague.open().proposals() == project.open().proposals() == []
    assert colleague.open().verify(strict=True).ok and project.open().list(scope="private") == []

    project.git("switch", "-q", "-c", "revert")
    project.git("revert", "--no-edit", squashed, status=int(reviewer_steps_in))
    if reviewer_steps_in:
        assert conflicts(project) == [edited]
        project.git("rm", "-q", edited)
        project.git("revert", "--continue")
    assert recalled(project) == before and len(project.open().list(all=True)) == len(before)
    assert "Lesson 29" in forge.check().partition("### Retires")[2]
    forge.squash("revert")
    assert recalled(forge.colleague()) == before and project.digest() == old_digest
    assert project.open().verify(strict=True).ok


@pytest.mark.parametrize("agent_revises", [False, True])
def test_a_revert_undoes_what_a_reviewer_did_to_older_notes(project, origin, note, agent_revises):
    other = project.remember("Pin numpy", "Version two breaks the loader.")
    project.commit()
    project.git("push", "-q", "origin", "main")
    before = recalled(project)
    with on_branch(project, "topic"):
        if agent_revises:
            project.open(AGENT).correct(note, "revise", body="Because npm mangles the lockfile.")
        path = edit_note(project, note, "lockfile", "cache")
        project.git("rm", "-q", note_path(project, other))
        assert problems(project) == set()
    squashed = merge(project, "topic")
    assert [body[-6:] for _, body in recalled(project).values()] == ["cache."]
    project.git("switch", "-q", "-c", "revert")
    if project.execute("git", "revert", "--no-edit", squashed, status=None).returncode:
        project.git("checkout", "--theirs", path)
        project.commit()
    assert problems(project) == set()
    merge(project, "revert")
    assert recalled(project) == before and project.open().proposals() == []


def test_deleting_the_note_of_a_restored_memory_turns_that_down(project, origin):
    with on_branch(project, "add"):
        id_ = project.remember("Short lived")
    merge(project, "add")
    with on_branch(project, "retire") as workspace:
        workspace.tombstone(id_)
    merge(project, "retire")
    with on_branch(project, "restore"):
        assert project.open(AGENT).correct(id_, "restore").applied
        (project / note_path(project, id_)).unlink()
        assert problems(project) == set()
    merge(project, "restore")
    assert id_ not in recalled(project)


def test_a_note_that_was_turned_down_is_not_recalled_before_the_export(project, origin):
    with on_branch(project, "topic") as workspace:
        kept, refused = (project.open(AGENT).remember("Quokka", body, scope="project").id for body in "ab")
        assert refused in str(workspace.search("quokka"))
        (project / note_path(project, refused)).unlink()
        diff = workspace.diff("main")
        assert [[change.id for change in part] for part in (diff.added, diff.retired)] == [[kept], [refused]]
    project.git("merge", "-q", "topic")
    found = str(project.open(AGENT).search("quokka"))
    assert kept in found and refused not in found


def test_a_revert_empties_no_folder_that_another_branch_adds_to(project, origin):
    with on_branch(project, "topic") as workspace:
        workspace.remember("New", scope="project")
    squashed = merge(project, "topic")
    folders = lambda: project.git("ls-tree", "-rd", "--name-only", "HEAD", ".sibyl/store")  # noqa: E731
    before = folders()
    project.git("revert", "--no-edit", squashed)
    assert folders() == before


def test_an_agents_change_is_in_use_at_once_and_says_what_it_replaced(project, origin, note):
    project.git("switch", "-q", "-c", "topic")
    agent = project.open(AGENT)
    receipt = agent.correct(note, "revise", title="Use bun", body="It is faster.").receipt
    assert "Merging the pull request approves it" in receipt.next_step
    (state,) = receipt.outputs
    assert state.notes_current and state.removed == (".sibyl/memory/notes/decision-use-pnpm.md",)
    assert state.written == (f".sibyl/memory/notes/decision-use-bun-{note[-6:]}.md",)
    shown = agent.show(state.written[0])
    assert shown.unreviewed and shown.reviewed_text.startswith("Use pnpm")
    assert "unreviewed" in project.run("search", "bun", "--actor", AGENT).stdout
    project.commit()
    merge(project, "topic")
    assert not agent.show(note).unreviewed and note_path(project, note) == state.written[0]


def test_what_no_note_would_show_stays_a_proposal(project, origin, note):
    newer = project.remember("Newer", type="decision")
    project.open().export(notes=1)
    project.commit()
    project.git("push", "-q", "origin", "main")
    project.git("switch", "-q", "-c", "topic")
    agent = project.open(AGENT)
    assert (
        agent.remember("Tuesday", "We moved the queue.", type="episode", scope="project").status == "pending"
    )
    assert agent.correct(newer, "revise", type="episode").proposal_id
    assert agent.correct(note, "tombstone").proposal_id
    assert project.git("status", "--porcelain", "--", ".sibyl/memory") == ""
    assert len(project.open().diff("main").proposed) == 3
    # The budget left its note out, and a branch writes it all the same.
    assert agent.correct(note, "revise", body="It is strict.").applied
    assert "It is strict." in (project / note_path(project, note)).read_text()
    assert problems(project) == set()


def test_a_note_beyond_the_budget_is_not_taken_for_a_deleted_one(project, origin):
    project.open().export(notes=1)
    project.commit()
    project.git("push", "-q", "origin", "main")
    with on_branch(project, "topic"):
        ids = [project.open(AGENT).remember(title, scope="project").id for title in "ABC"]
        assert len(project.notes()) == 4
        project.git("add", "-A")
        project.git("rm", "-qf", note_path(project, ids[0]))
    merge(project, "topic")
    project.open().export()
    assert len(project.notes()) == 1 and [id_ in recalled(project) for id_ in ids] == [False, True, True]


@pytest.mark.parametrize("change", ["revise", "tombstone", "revise, and edit the old note"])
def test_the_check_fails_if_an_agents_change_has_no_note(project, origin, note, change):
    project.git("switch", "-q", "-c", "topic")
    action = change.partition(",")[0]
    project.open(AGENT).correct(
        note, action, **({"body": "Run the installer."} if action == "revise" else {})
    )
    assert problems(project) == set()
    project.git("checkout", "main", "--", ".sibyl/memory")
    if "edit" in change:
        edit_note(project, note, "# Use pnpm", "# Use pnpm 9")
    assert problems(project) == {"unseen_change"}
    if "edit" not in change:
        project.open().resolve()
        assert problems(project) == set()


def test_the_check_fails_on_a_note_without_its_objects_and_warns_of_a_silent_removal(project, origin, note):
    project.git("switch", "-q", "-c", "topic")
    project.remember("New")
    project.git("clean", "-qfd", ".sibyl/store")
    assert problems(project) == {"orphaned_file"}
    project.git("clean", "-qfd")
    project.git("rm", "-rq", ".sibyl/store")
    assert (problems(project), problems(project, strict=True)) == (set(), {"unseen_change"})


def test_two_notes_with_one_title_never_conflict_or_rename_each_other(project, origin):
    first = project.remember("Flaky test", "On main.")
    project.commit()
    for name in "ab":
        with on_branch(project, name) as workspace:
            workspace.remember("Flaky test", f"On {name}.", scope="project")
    merge(project, "a")
    merge(project, "b")
    names = set(project.notes())
    project.remember("Flaky test", "On main again.")
    assert names < set(project.notes()) and note_path(project, first).endswith("/note-flaky-test.md")
    names = set(project.notes()) - {"note-flaky-test.md"}
    project.open().tombstone(first)
    assert set(project.notes()) == names


def test_the_same_text_on_two_branches_ends_as_one_memory(project, origin):
    ids = []
    for name in "ab":
        with on_branch(project, name):
            ids.append(project.open(AGENT).remember("Quokka", "It bites.", tags=[name], scope="project").id)
    first = merge(project, "a")
    merge(project, "b")
    workspace = project.open()
    assert [(each.id, each.tags) for each in workspace.list() if each.title == "Quokka"] == [
        (ids[0], ["a", "b"])
    ]
    with on_branch(project, "erase"):
        workspace.correct(ids[0], "delete")
        assert project.holding("quokka") == []
    project.execute("git", "revert", "--no-edit", first, status=None)
    project.git("rm", "-qf", "--ignore-unmatch", f".sibyl/memory/notes/note-quokka-{ids[0][-6:]}.md")
    project.commit()
    workspace.export()
    assert [each.id for each in workspace.list() if each.title == "Quokka"] == [ids[1]]


def test_secret_text_leaves_every_file_on_a_branch_and_only_those(project, origin, note):
    project.git("switch", "-q", "-c", "topic")
    project.open().correct(project.remember("Quokka"), "redact")
    assert project.holding("quokka") == [] and project.git("status", "--porcelain", ".sibyl/memory") == ""
    project.open().correct(note, "mark_sensitive")
    assert [name for name in project.holding("lockfile") if "/memory/" in name] == []


def test_stale_md_on_a_branch_has_nothing_that_the_branch_wrote(project, note):
    settings = json.loads((project / ".sibyl/memfs.json").read_text())
    project.write(".sibyl/memfs.json", json.dumps(settings | {"exports": {"auto": "never"}}))
    project.commit()
    with on_branch(project, "topic") as workspace:
        workspace.supersede(note, "Use quokka", "It hops.")
        workspace.task_add("Feed the quokka", status="doing")
    assert note in mark(project) and "quokka" not in mark(project) and "superseded" not in mark(project)


def test_a_conflict_in_a_note_is_settled_without_the_pages(project, origin, note):
    with on_branch(project, "topic") as workspace:
        workspace.correct(note, "revise", body="Their reason.")
    workspace.correct(note, "revise", body="Our reason.")
    project.commit()
    project.git("switch", "-q", "topic")
    project.git("merge", "main", status=1)
    workspace.resolve()
    workspace.resolve(note, keep="a")
    project.commit()
    assert project.git("diff", "--name-only", "main", "--", ".sibyl/memory") == note_path(project, note)
    assert problems(project, strict=True) == set() and workspace.proposals() == []


def test_a_note_that_two_branches_rename_does_not_mix_two_memories(project, origin):
    old = project.remember("Topic", "One.")
    project.commit()
    with on_branch(project, "topic") as workspace:
        workspace.correct(old, "revise", title="Another name", body="Quokka.")
    workspace.supersede(old, "Topics", "Two.")
    project.commit()
    project.git("merge", "topic", status=1)
    assert len(conflicts(project)) == 3
    workspace.resolve()
    notes = "".join(project.notes().values())
    assert workspace.proposals() == [] and "Two." in notes
    assert "Quokka" not in notes and "<<<<<<<" not in notes


def test_notes_that_git_takes_for_a_rename_do_not_mix_their_text(project, origin):
    old = project.remember("Topic", "One.")
    project.commit()
    with on_branch(project, "topic") as workspace:
        workspace.correct(old, "revise", body="Quokka.")
    new = workspace.supersede(old, "Topics", "Two.").record_id
    project.commit()
    project.git("merge", "topic", status=1)
    assert conflicts(project) == [note_path(project, new)]
    workspace.resolve()
    assert workspace.proposals() == [] and "Quokka" not in "".join(project.notes().values())
