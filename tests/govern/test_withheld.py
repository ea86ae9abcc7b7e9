"""Text that was hidden or marked sensitive reaches no agent and no report."""

import pytest

from tests.support import AGENT


@pytest.fixture
def flagged(project):
    project.remember("Earlier wombat", "A wombat, committed.")
    project.commit()
    project.git("switch", "-qc", "topic")
    agent = project.open(AGENT)
    ids = [project.remember(f"Wombat {n}", f"wombat {n}", tags=["wombat"]) for n in range(2)]
    ids += [agent.show("earlier-wombat").id, agent.task_add("Wombat task", "wombat").id]
    agent.correct(ids[1], "revise", body="another wombat")
    for id_, action in zip(ids, ("redact", "mark_sensitive", "hide", "hide"), strict=True):
        agent.correct(id_, action)
    return ids


def test_a_branchs_report_names_them_by_id_alone(project, flagged):
    report = project.run("diff", "main").stdout
    assert "wombat" not in report.lower()
    assert all(id_ in report for id_ in flagged)


def test_an_agent_reads_none_of_it_and_a_person_all(project, flagged):
    commands = [["list", "--all"], ["proposals"], ["task", "show", flagged[3]]]
    commands += [[command, id_] for command in ("show", "inspect") for id_ in flagged[:3]]
    for command in commands:
        assert "wombat" not in project.run(*command, "--json", "--actor", AGENT).stdout.lower(), command
        assert "wombat" in project.run(*command, "--json").stdout.lower(), command
    assert project.json("show", flagged[0], "--actor", AGENT)["withheld"]
