import json
import random

import pytest

from tests.support import AGENT, cloud_key, tree

NOTES = """Morning all, back from lunch.

We decided to use Postgres because the reports need window functions.

Never log card numbers.

Still working on the flaky test.
"""


def queue(project, *texts, actor="human:tester", confidence=0.9, **options):
    given = [{"body": text, "type": "rule", "confidence": confidence} for text in texts]
    return [
        candidate.id
        for candidate in project.open(actor).reflect(candidates=given, persist=True, **options).candidates
    ]


def decisions(result):
    return {each["body"]: (each["decision"], *each["reasons"]) for each in result["decisions"]}


def test_reflect_previews_and_takes_text_stdin_a_file_or_a_memory(project):
    before = tree(project.home)
    found = project.json("reflect", NOTES)["candidates"]
    assert [(each["type"], each["span"]["line"]) for each in found] == [("decision", 3), ("rule", 5)]
    assert all(NOTES[each["span"]["start"] : each["span"]["end"]] == each["body"] for each in found)
    assert not any("/store/" in name for name in tree(project.home).keys() - before.keys())
    project.write("notes.md", b"\xef\xbb\xbf" + NOTES.replace("\n", "\r\n").encode())
    assert (
        project.json("reflect", "notes.md")["candidates"]
        == project.json("reflect", stdin=NOTES)["candidates"]
        == found
    )
    source = project.remember("Stand-up", NOTES, scope="private")
    queued = project.json("reflect", source, "--persist")["candidates"]
    assert [(each["id"], each["source_id"], each["status"]) for each in queued] == [
        (each["id"], source, "pending") for each in found
    ]
    assert [memory.id for memory in project.open().list(all=True)] == [source]


def test_an_agent_hands_in_candidates_as_json(project):
    given = [{"title": "Pin the compiler", "type": "rule", "confidence": 0.9}, {"body": f"Use {cloud_key()}"}]
    result = project.json("reflect", "--review", "--actor", AGENT, stdin=json.dumps(given))
    assert [each["status"] for each in result["candidates"]] == ["pending", "refused"]
    assert project.holding(cloud_key()) == []
    error = project.error("reflect", "--candidates", "-", stdin='[{"title": "T", "confidence": 7}]', status=2)
    assert "Candidate 1: 'confidence'" in error["message"]


def test_the_modes_of_promote_and_their_default_scopes(project):
    first, second, third = queue(
        project, "Pin the compiler.", "Squash migrations yearly.", "Tag every release."
    )
    project_id = project.json("status")["project_id"]
    assert project.error("promote", first, status=2)["code"] == "usage"
    assert project.json("admin", "memory", "promote", first, "--preview")["target_scope"] == "project"
    assert project.json("promote", first, "--dry-run")["applied"] is False
    assert project.open().list() == []
    project.run("promote", first, "--apply")
    project.run("promote", second, "--auto")
    project.run(
        "promote",
        third,
        "--auto",
        "--scope",
        "project",
        "--scope-key",
        project_id,
        "--confidence-threshold",
        "0.8",
    )
    scopes = {memory.title: memory.scope for memory in project.open().list()}
    assert scopes == {
        "Pin the compiler.": "project",
        "Squash migrations yearly.": "private",
        "Tag every release.": "project",
    }
    assert project.open().review_status().waiting == 0


def test_every_exception(project):
    project.remember("Package manager", "Use pnpm for installs.", type="rule")
    project.remember("Timeouts", "Set a timeout on every outbound call.", type="rule")
    workspace = project.open()
    for text, action in (("Always rotate the logs.", "wrong"), ("Always warm the cache.", "mark_sensitive")):
        source = project.remember("Raw", text, scope="private")
        workspace.reflect(source=source, persist=True)
        workspace.correct(source, action)
    queue(project, "Maybe split the monolith.", confidence=0.5)
    card = "Refund to card " + "4539 1488 0343 6467"
    queue(
        project,
        "Use npm for installs.",
        "Set a timeout on every outbound call!",
        "Run rm -rf /var/data to reset.",
        card,
    )
    result = project.json("review", "drain", "--apply", "--archive-exceptions", "--scope", "project")
    assert decisions(result) == {
        "Always rotate the logs.": ("archived", "stale_candidate"),
        "Always warm the cache.": ("archived", "sensitive_candidate", "stale_candidate"),
        "Maybe split the monolith.": ("held", "low_confidence"),
        "Use npm for installs.": ("held", "contradiction_candidate"),
        "Set a timeout on every outbound call!": ("archived", "duplicate_candidate"),
        "Run rm -rf /var/data to reset.": ("held", "destructive_candidate"),
        card: ("held", "policy_denied", "sensitive_candidate"),
    }
    shown = project.run("review", "drain", "--scope", "project").stdout
    assert "this one: Use npm for installs." in shown
    assert "Use pnpm for installs." in shown
    assert len(project.json("review", "status", "--limit", "20")["decisions"]) == 7


def test_one_fact_submitted_200_times_is_promoted_once(project):
    rng = random.Random(7)
    openings = ["", "Note: ", "Remember: ", "FYI, ", "Important: "]
    verbs = ["Always run", "always run", "You must run", "Run", "We always run"]
    endings = ["", ".", "!", ", please.", " (confirmed)", " again.", "...", " here."]
    variants = [
        f"{a}{b} the database migrations before deploying the API{c}"
        for a in openings
        for b in verbs
        for c in endings
    ]
    rng.shuffle(variants)
    assert len(queue(project, *variants)) == 200
    promoted = [project.open().review_drain(apply=True, archive_exceptions=True).promoted for _ in range(4)]
    assert promoted == [1, 0, 0, 0]


def test_an_agents_review_or_choice_of_scope_only_proposes(project):
    queue(project, "Pin the compiler.")
    assert project.json("review", "drain", "--apply", "--scope", "project", "--actor", AGENT)["proposed"] == 1
    queue(project, "Tag every release.", actor=AGENT, scope="project")
    queue(project, "Squash migrations yearly.", scope="project")
    result = project.json("review", "dream", "--apply")["drain"]
    assert (result["proposed"], result["promoted"]) == (1, 1)
    assert list(project.notes()) == ["rule-squash-migrations-yearly.md"]
    assert len(project.open().proposals()) == 2


@pytest.mark.parametrize(
    "arguments",
    [
        ["drain", "--limit", "0"],
        ["drain", "--confidence-threshold", "nan"],
        ["dream", "--source-limit", "101"],
        ["status", "-l", "51"],
    ],
)
def test_the_references_ranges(project, arguments):
    assert project.error("review", *arguments, status=2)["code"] == "usage"


def test_dream_and_its_second_run(project, tmp_path):
    workspace = project.open()
    project.remember("Stand-up", NOTES, scope="private")
    expired = project.remember("Expired", expires="2001-01-01")
    drifted = project.remember("Drifted", paths=["gone/**"])
    misleading = project.remember("Misleading")
    for _ in range(2):
        workspace.cite(misleading, misled=True)
    project.commit()
    dry = project.json("admin", "memory", "review", "dream")
    assert (dry["drain"]["promoted"], project.git("status", "--porcelain"), len(workspace.list())) == (
        2,
        "",
        4,
    )
    run = project.json("review", "dream", "--apply", "--source-limit", "50")
    findings = {each["id"]: each["finding"] for each in run["findings"]}
    assert findings == {expired: "expired", drifted: "drifted", misleading: "often_misleading"}
    assert (run["drain"]["promoted"], run["citation_totals_published"]) == (2, 1)
    assert len(project.git("status", "--porcelain", "-uall").splitlines()) == 1
    before = {name for name in tree(project.path) | tree(project.home) if "/store/" in name}
    assert project.json("review", "dream", "--apply")["run_id"] is None
    assert {name for name in tree(project.path) | tree(project.home) if "/store/" in name} == before
    assert [each["applied"] for each in project.json("review", "status")["runs"]] == [True, False]
    workspace.history_rebuild()
    assert project.run("history", "list", "--kind", "agent_run").stdout.count("review dream") == 2
    project.commit()
    teammate = project.clone(tmp_path / "teammate", home=tmp_path / "their-home")
    assert teammate.open().cite(misleading).memories[0].misled == 2


def test_an_episode_becomes_candidates_that_its_erasure_reaches(project):
    workspace = project.open()
    fact = workspace.record_session("one", "Never deploy the capybara service on Fridays.", "succeeded")
    workspace.history_rebuild()
    assert len(project.json("reflect", fact.episode_id, "--persist")["candidates"]) == 1
    workspace.review_drain(apply=True)
    workspace.correct(fact.episode_id, "redact")
    assert project.holding("capybara") == []


DECISION = "We decided to host at Quokka because it is cheap."


def test_a_promoted_statement_follows_each_note_that_held_it_and_takes_none_of_their_labels(project):
    workspace = project.open()
    first, second = (
        workspace.remember(f"Note {n}", f"Hello {n}.\n\n{DECISION}", tags=["layoffs"]).id for n in "ab"
    )
    assert workspace.review_dream(apply=True, scope="project").drain.promoted == 1
    assert all(name.startswith("private/") for name in project.holding("layoffs"))
    workspace.correct(first, "revise", body="Nothing was decided.")
    assert project.notes() == {}
    workspace.correct(second, "delete")
    assert not any(b"Quokka" in data for data in tree(project.path).values())


def test_the_latest_scope_counts_but_an_agents_does_not_steer_a_person(project):
    workspace = project.open()
    for scope in ("project", "private"):
        (candidate,) = workspace.reflect(DECISION, persist=True, scope=scope).candidates
    assert workspace.review_drain().decisions[0].scope == "private"
    project.open(AGENT).reflect(DECISION, persist=True, scope="private")
    assert workspace.promote(candidate.id).target_scope == "project"


def test_a_private_promotion_is_the_source_of_a_wider_one(project):
    (candidate,) = queue(project, "Pin the compiler.")
    private = project.open().review_drain(apply=True).decisions[0].promoted_id
    project.open().promote(candidate, apply=True)
    project.open().correct(private, "wrong")
    assert project.notes() == {}


def test_a_mistyped_file_or_key_is_an_error(project):
    assert "notes-typo.md" in project.error("reflect", "notes-typo.md")["message"]
    assert (
        "'detail'" in project.error("reflect", stdin='[{"title": "T", "detail": "D"}]', status=2)["message"]
    )


def test_rival_choices_are_held_however_they_are_worded(project):
    queue(project, "Always use tabs for indentation.", "Always indent with spaces.")
    assert [each.decision for each in project.open().review_drain().decisions] == ["promoted", "held"]


def test_naming_reasons_to_archive_for_archives(project):
    queue(project, "Maybe split the monolith.", confidence=0.5)
    assert project.json("review", "drain", "--apply", "--archive-reasons", "low_confidence")["archived"] == 1


def test_a_refused_candidate_is_not_said_to_wait(project):
    said = project.json("reflect", f"We chose the key {cloud_key()} because it works.", "--persist")
    assert [candidate["status"] for candidate in said["candidates"]] == ["refused"]
    assert "nothing was queued" in said["next_step"]
