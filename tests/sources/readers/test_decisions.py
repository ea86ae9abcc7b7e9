import pytest

RECORD = "adr/0004-use-queues.md"
REST = "\n\n## Context\n\nJobs time out.\n"


@pytest.mark.parametrize(
    "head",
    [
        "# Use queues\n\nDate: 2024-03-14\n\n## Status\n\nProposed",
        "Use queues\n==========\n\nDate\n----\n14 March 2024\n\nStatus\n------\nProposed",
        "# Use queues\n\n* Status: proposed <!-- optional -->\n* Deciders: Ana\n* Date: 2024-03-14",
        "---\nstatus: in review\ndate: 2024-03-14\n---\n# Use queues",
        '+++\ntitle = "Use queues"\ndate = 2024-03-14\ndraft = true\n+++',
        "# Use queues\n\n**Status:** 🟡 Draft · **Date:** 2024-03-14",
        "# Use queues\n\n__Status__: Draft<br>__Date__: 2024-03-14",
        "# Use queues\n\n> Author: Ana | Status: On hold | Created: 2024-03-14",
        "# Use queues\n\n| | |\n|-|-|\n| Date | Mar 14, 2024 |\n| Status | Review |\n| Replaced by: | N/A |",
        "# Use queues\n\n| Status | Pending |\n|-|-|\n| Date | 2024-03-14 |",
        "# Use queues\n\n| Status | Owner | Date |\n|-|-|-|\n| Draft | Ana | 2024-03-14 |",
        "# Use queues\n\n## Status: Proposed\n\n## Date: 2024-03-14",
        "# Use queues\n\n## 1. Status\n\nProposed on 2024-03-14",
        "# Use queues\n\n## Metadata\n\n- Status: provisional\n- Date: 2024-03-14",
        "# Use queues\n\n_14 mars 2024_\n\n## Résumé\n\nOui.\n\n## Statut\n\n*Proposé*",
        "# Use queues\n\n- ステータス：提案中\n- 日付：2024年3月14日",
        "PEP: 4\nTitle: Use queues\nStatus: Draft\nCreated: 14-Mar-2024",
        "```\nTitle: Use queues\nStatus: Draft\nCreated: 2024-03-14\n```",
        "- Feature Name: `queues`\n- Start Date: 2024-03-14\n- Status: draft\n\n## Summary\n\nYes.",
    ],
)
def test_styles(draft, head):
    found = draft(head + REST, RECORD)
    assert (found.title, found.type, found.status) == ("Use queues", "decision", "proposed")
    assert (found.timestamp, found.remarks) == ("2024-03-14", ())


@pytest.mark.parametrize(
    ("section", "status", "superseded_by"),
    [
        ("Accepted", "active", ()),
        ("Accepted (rejected options are below)", "active", ()),
        ("Proposed 2024-01-05\n\nAccepted 2024-02-01", "active", ()),
        ("Accepted after the second option, a cron job, was\nrejected in March.", "active", ()),
        ("Accepted\n\nSuperseded by: none yet", "active", ()),
        ("- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "active", ()),
        ("Not accepted", "rejected", ()),
        ("Withdrawn", "rejected", ()),
        ("Abgelehnt", "rejected", ()),
        ("~~Accepted~~ Deprecated", "deprecated", ()),
        ("Superseded", "superseded", ()),
        ("Accepted\n\nSuperceded by [12. Use streams](0012-streams.md)", "superseded", ("0012-streams.md",)),
        ("Superseded by\n[streams][s]\n\n[s]: 0012-streams.md", "superseded", ("0012-streams.md",)),
        ("Superseded (2025-01-02) by [a](a.md). See also [b](b.md)", "superseded", ("a.md",)),
        ("Superseded by ADR-0012 and ADR 13", "superseded", ("ADR-0012", "ADR 13")),
        ("Superseded by 12 - we changed course", "superseded", ("12",)),
        ("Superseded by [[Use streams]]", "superseded", ("Use streams",)),
        ("Superseded by Use streams.", "superseded", ("Use streams",)),
        ("Accepted\n\nSuperseded by: ADR-12", "superseded", ("ADR-12",)),
        ("Remplacé par [flux](0012-flux.md)", "superseded", ("0012-flux.md",)),
    ],
)
def test_statuses(draft, section, status, superseded_by):
    found = draft(f"# Use queues\n\n## Status\n\n{section}{REST}", RECORD)
    assert (found.status, found.superseded_by, found.status_remarks) == (status, superseded_by, ())


def test_a_status_in_the_middle_of_prose_is_named(draft):
    found = draft("# Q\n\nStatus: Too slow; abandoned in May", RECORD)
    assert (found.status, len(found.status_remarks)) == ("rejected", 1)


def test_prose_after_replaces_names_no_record(draft):
    assert draft("# Q\n\nStatus: Done. It replaces each line in place as it goes.", RECORD).supersedes == ()


def test_a_record_that_supersedes_another_is_active(draft):
    found = draft(
        "# Q\n\n## Status\n\nAccepted\n\nSupersedes [2. Cron](0002-cron.md)\n\nAmends [x](x.md)", RECORD
    )
    assert (found.status, found.supersedes, found.related) == ("active", ("0002-cron.md",), ("x.md",))


@pytest.mark.parametrize(
    "head",
    [
        "# Q\n\nStatus: Partly superseded by [x](x.md)",
        "# Q\n\nStatus: Superseded in part by [x](x.md)",
        "# Q\n\n- Status: Partially superseded\n- Superseded by: [x](x.md)",
        "---\nstatus: partially superseded\nsuperseded-by: x.md\n---",
        "# Q\n\n> This ADR was partly superseded by [x](x.md).",
    ],
)
def test_partly_superseded_is_active_with_a_remark(draft, head):
    found = draft(head + REST, RECORD)
    assert (found.status, found.superseded_by, found.related) == ("active", (), ("x.md",))
    assert "partly superseded" in found.status_remarks[0]


@pytest.mark.parametrize("typed", ["Marinating", "Proposed | Accepted | Rejected"])
def test_an_unknown_status_is_active_and_named(draft, typed):
    found = draft(f"# Q\n\nStatus: {typed}{REST}", RECORD)
    assert (found.status, found.status_remarks) == ("active", (f"unknown status '{typed}'",))


@pytest.mark.parametrize(
    ("text", "name", "status"),
    [
        ("## This RFC was approved, but later **withdrawn**\n\n## Summary\n\nx", RECORD, "rejected"),
        ("# Q\n\n> [!WARNING]\n> Deprecated\n\nx", RECORD, "deprecated"),
        ("# [Rejected] Q\n\nx", RECORD, "rejected"),
        ("# Q\n\nx", "adr/rejected/0004-q.md", "rejected"),
        ("# Q\n\nThe first draft of this proposal was rejected.", RECORD, "active"),
        ("# Q\n\nDeprecated calls are logged.", RECORD, "active"),
        (
            "# Q\n\n```\nStatus: rejected\n```\n\n## Options\n\n```\n## Status\nRejected\n```",
            RECORD,
            "active",
        ),
        ("# Q\n\n## Options\n\n### Cron\n\nStatus: rejected", RECORD, "active"),
        ("# Log\n\n## A\n\n### Status\n\nRejected\n\n## B\n\n### Status\n\nAccepted", RECORD, "active"),
        ("---\nstatus: accepted\nsuperseded-by: []\nsupersedes: null\n---\n# Q", RECORD, "active"),
    ],
)
def test_only_what_is_said_of_the_whole_record_counts(draft, text, name, status):
    assert draft(text, name).status == status


@pytest.mark.parametrize(
    ("text", "name", "type_"),
    [
        ("# Q\n\n## Context\n\nx\n\n## Decision\n\ny", "q.md", "decision"),
        ("# ADR-7: Q\n\nx", "q.md", "decision"),
        ("# Q\n\nx", "keps/sig-node/1234-q/README.md", "decision"),
        ("---\ntype: ADR\n---\nx", "q.md", "decision"),
        ("---\ntype: Field Report\n---\nx", RECORD, "Field Report"),
        ("# Q\n\n## Context\n\nx", "q.md", ""),
        ("# How we decide\n\nBy consent.", "adr/README.md", ""),
    ],
)
def test_types(draft, text, name, type_):
    assert draft(text, name).type == type_


def test_tags_and_dates_from_the_header_and_the_name(draft):
    found = draft("# Q\n\n- Tags: jobs, back end\n- Date: 01/02/2024" + REST, "adr/20240201-q.md")
    assert (found.tags, found.timestamp) == (("jobs", "back end"), "2024-02-01")
    assert "ambiguous" in found.remarks[0]


def test_no_break_spaces_hide_nothing(draft):
    text = "# Use queues\n\n## Status\n\nSuperseded by [x](x.md)".replace(" ", "\xa0")
    found = draft(text, RECORD)
    assert (found.title, found.superseded_by) == ("Use queues", ("x.md",))
    assert found.body == text.partition("\n\n")[2]


@pytest.mark.parametrize(
    ("text", "name", "status"),
    [
        ("# Q\n\n- [Stages](#stages)\n  - [deprecated](#deprecated)\n\n## Stages\n\nx", RECORD, "active"),
        ("# Q\n\n## Option 1\n\n### Status\n\nRejected\n\n## Option 2\n\nx", RECORD, "active"),
        ("# Q\n\nStatus: [ ] Rejected [x] Accepted [ ] Deprecated", RECORD, "active"),
        ("# Q\n\nStatus: Accepted (Proposed | Accepted | Rejected)", RECORD, "active"),
        ("# Q\n\nStatus: **Proposed** / Accepted / Rejected", RECORD, "proposed"),
        ("# Q\n\n## Status\n\n- Proposed\n- **Accepted**\n- Rejected\n- Superseded", RECORD, "active"),
        ("# Q\n\nStatus: Accepted, amends [Cron, rejected](1.md)", RECORD, "active"),
        ("# Q\n\nStatus: Done. `load(archive, name)` is cached.", RECORD, "active"),
        ("# Q\n\nStatus: Parts 1 and 2 work - pending in-house tests", RECORD, "active"),
        ("# Q\n\nStatus: `rejected`", RECORD, "rejected"),
        ("# Q\n\nx", "rfc/0004-q.md", "active"),
        ("# API\n\n## Deprecated\n\n- `old()`", "api.md", "active"),
        ("# Q\n\n:::warning Rejected!\n\nIt was slow.\n\n:::\n\n## Status\n\nDecided", RECORD, "rejected"),
        ('# Q\n\n!!! danger "Obsolete"\n\nStatus: accepted', RECORD, "deprecated"),
        ("# Q\n\n**DEPRECATED**: we moved on.\n\nStatus: accepted", RECORD, "deprecated"),
        ("# Q\n\nAfter a year in production, this decision has been\nsuperseded.", RECORD, "superseded"),
        ("# Q\n\n> Cette décision a été abandonnée.", RECORD, "rejected"),
        ("---\nstatus: accepted\n---\n# Q\n\n> This ADR was withdrawn.", RECORD, "rejected"),
        ("# Q\n\nRetired on 3 May 2024.", RECORD, "deprecated"),
        ("# Q\n\nStale on every deploy, the cache is rebuilt.", RECORD, "active"),
        ("# Q\n\nRetired on-call rotations stay in the calendar.", RECORD, "active"),
        ("# Q\n\nStale-while-revalidate is how we cache.", RECORD, "active"),
        ("---\nstatus: accepted\n---\n# Q\n\nx", "adr/_archive/0004-q.md", "archived"),
        ("# Q\n\nStatus: Rejected", "adr/archive/0004-q.md", "rejected"),
        ("# Q\n\nStatus: Stagnant", RECORD, "proposed"),
        ("# Q\n\nStatus: Moved", RECORD, "archived"),
        ("# Q\n\nStatus: Deprecated by ADR-7", RECORD, "superseded"),
        ("# Q\n\n状态：已被 ADR-7 取代", RECORD, "superseded"),
    ],
)
def test_the_status_is_the_most_retired_that_the_record_asserts(draft, text, name, status):
    assert draft(text, name).status == status


@pytest.mark.parametrize(
    ("head", "timestamp"),
    [
        ("# Q\n\n**Status**: Accepted (2024-03-14)", "2024-03-14"),
        ("# Q\n\n## Status\n\nAccepted by 3 of us on 14 March 2024", "2024-03-14"),
        ("---\nstatus: accepted 14.03.2024\n---\n# Q", "2024-03-14"),
        ("---\npublished: true\ncreated_date: 2024-03-14\n---\n# Q", "2024-03-14"),
        ("---\nupdated: 2025-01-01\n---\n# Q\n\nDate: 2024-03-14", "2024-03-14"),
        ("# Q\n\n## Changelog\n\n- 2025-01-01: Reworded\n- 2024-03-14: First draft", "2024-03-14"),
        ("# Q\n\nStatus: Superseded by [2025-01-01 Streams](x.md)", None),
    ],
)
def test_dates(draft, head, timestamp):
    found = draft(head + REST, RECORD)
    assert (found.timestamp, found.remarks) == (timestamp, ())


def test_a_sidecar_gives_a_records_fields_and_its_other_pages_their_status(write, draft):
    write("keps/12-cache/kep.yaml", "title: Cache\nstatus: withdrawn\ncreation-date: 2022-04-19\nowner: x\n")
    found, page = (draft("## Summary\n\nx", f"keps/12-cache/{name}.md") for name in ("README", "risks"))
    assert (found.title, found.status, found.timestamp, found.extra) == (
        "Cache",
        "rejected",
        "2022-04-19",
        {},
    )
    assert (page.title, page.status) == ("Risks", "rejected")
    write("keps/12-cache/kep.yaml", "")
    assert draft("x", "keps/12-cache/README.md").remarks == ("kep.yaml was not read: it is empty",)
    write("adr/0004-use-queues.yaml", "kind: Job\nstatus:\n  phase: Rejected\n")
    assert draft("# Q\n\nx", RECORD).status == "active"
