"""What records owe to the files around them."""

import json

import pytest

from memfs.sources.collection import settle
from memfs.sources.locating import Source, find_files
from memfs.sources.records import read_records
from memfs.sources.references import References
from tests.support import AGENT


def record(title, status="Accepted", date=""):
    return f"# {title}\n\n{date and f'Date: {date}'}\n\n## Status\n\n{status}\n\n## Decision\n\nText.\n"


@pytest.fixture
def settled(tmp_path):
    def settled(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        found = find_files(str(tmp_path), Source("."))[0]
        records = [each for file in found for each in read_records(file)[0]]
        assert settle(records[::-1])[::-1] == settle(records)
        return settle(records)

    return settled


@pytest.mark.parametrize(
    ("typed", "neighbours", "timestamp", "remarked"),
    [
        ("02.10.2020", ["19.08.2020"], "2020-10-02", False),
        ("02/10/2020", ["19/08/2020", "2020-01-01"], "2020-10-02", False),
        ("02/10/2020", ["08/19/2020"], "2020-02-10", False),
        ("02/10/2020", ["08/19/2020", "19/08/2020"], None, True),
        ("02/10/2020", ["19.08.2020"], None, True),
        ("02.10.2020", [], "2020-10-02", True),
    ],
)
def test_neighbours_say_how_a_date_is_written(settled, typed, neighbours, timestamp, remarked):
    files = {f"adr/000{n}-a.md": record("A", date=date) for n, date in enumerate([typed, *neighbours], 1)}
    first = settled(files)[0].draft
    assert (first.timestamp, bool(first.remarks)) == (timestamp, remarked)


@pytest.mark.parametrize(
    ("said", "replaced"),
    [
        ("Accepted\n\nSupersedes [1. Cron](0001-cron.md)", True),
        ("Accepted, supercedes ADR-001", True),
        ("Accepted\n\nReplaces: #1", True),
        ("Accepted\n\nSupersedes [it](/adr/1/)", True),
        ("Accepted\n\nSupersedes [it](https://example.org/docs/adr/0001-cron.html#status)", True),
        ("Accepted\n\nSupersedes [it](../old/0001-its-former-name.md)", True),
        ("Accepted\n\nSupersedes [[Cron]]", True),
        ("Akzeptiert, ersetzt ADR 1", True),
        ("Accepted\n\nSupersedes: Cron (ADR-1)", True),
        ("Accepted. Replaces the earlier decision in [Cron](0001-cron.md)", True),
        ("Accepted\n\n## Context\n\nJobs time out. This ADR supersedes ADR-1, which was slow.", True),
        ("Accepted\n\n## Links\n\n- Supersedes [Cron](0001-cron.md)", True),
        ("Proposed\n\nSupersedes ADR-1", False),
        ("Rejected\n\nSupersedes ADR-1", False),
        ("Accepted\n\nPartly supersedes ADR-1", False),
        ("Accepted\n\nSupersedes ADR-1 (section 2 only)", False),
        ("Accepted\n\nSupersedes ADR-7, and builds on ADR-1", False),
        ("Accepted\n\nSupersedes ADR-7, amends [Cron](0001-cron.md)", False),
        ("Accepted\n\nSupersedes: none, but see [Cron](0001-cron.md)", False),
        ("Accepted\n\nReplaces Python 1", False),
        ("Accepted. Replaces the timer of ADR-1", False),
        ("Akzeptiert\n\nWenn eine ersetzt wird, nenne sie so: `ADR-0001`.", False),
        ("Accepted\n\nReplaces [it](https://example.org/pull/1)", False),
        ("Accepted\n\n## Context\n\nThis ADR replaces the timer of ADR-1.", False),
    ],
)
def test_the_newer_record_alone_may_name_the_replacement(settled, said, replaced):
    old, new = settled({"adr/0001-cron.md": record("Cron"), "adr/0002-queues.md": record("Queues", said)})
    assert (old.draft.status, old.draft.superseded_by) == (
        ("superseded", (new.origin,)) if replaced else ("active", ())
    )


def test_a_record_that_calls_itself_partly_replaced_stays(settled):
    files = {
        "adr/1-a.md": record("A", "Partly superseded by ADR-2"),
        "adr/2-b.md": record("B", "Supersedes 1"),
    }
    assert settled(files)[0].draft.status == "active"


@pytest.mark.parametrize(
    ("old", "link", "new"),
    [
        ("adr/2022-03-28_001-udp.md", "[ADR 2](/adr/2)", "adr/2023-05-19_002-tcp.md"),
        ("adr/superseded/0001-udp.md", "ADR-2", "adr/accepted/0002-tcp.md"),
        ("keps/net/0001-udp/README.md", "/keps/node/0002-tcp/", "keps/node/0002-tcp/README.md"),
        ("keps/net/0001-udp/README.md", "KEP-2", "keps/node/0002-tcp/README.md"),
        ("ips/ip-1.md", "[IP-2](./ip-2)", "ips/ip-2.md"),
    ],
)
def test_a_replacement_is_found_in_its_own_collection(settled, old, link, new):
    files = {
        old: record("UDP", f"Superseded by {link}"),
        new: record("TCP"),
        "web/adr/0002-x.md": record("X"),
    }
    records = settled(files)
    references = References(records, {each.origin: each.file.name for each in records})
    (replaced,) = (each for each in records if each.file.name == old)
    assert references.links(replaced) == ((), [new], [])


def test_a_number_never_means_another_collections_record(settled):
    records = settled(
        {"api/adr/0001-a.md": record("A"), "web/adr/0002-b.md": record("B", "Supersedes ADR-1")}
    )
    assert records[0].draft.status == "active"


def statuses(project):
    return {memory.title: memory.status for memory in project.open().list(all=True)}


def test_a_later_file_retires_and_redates_an_unchanged_one(project):
    project.write("adr/0001-a.md", record("A", date="02/10/2020"))
    project.run("import", "adr")
    project.write("adr/0002-b.md", record("B", "Accepted. Supersedes ADR-1 and ADR-9", "19/08/2021"))
    assert [note["reason"] for note in project.json("import")["remarks"]] == [
        "another record says that it replaces this one, imported as superseded",
        "what it replaces, 'ADR-9', matches no one record of this import, so they are not linked",
    ]
    shown = project.open().show("a")
    assert (shown.timestamp, shown.links) == ("2020-10-02", {"superseded_by": [project.open().show("b").id]})
    # Read by itself, the old record knows nothing of the new one.
    assert project.json("import", "adr/0001-a.md")["import_id"] is None
    assert project.json("import")["import_id"] is None
    project.write("adr/0002-b.md", record("B", date="19/08/2021"))
    project.run("import")
    assert statuses(project) == {"A": "active", "B": "active"}


def test_neither_an_agents_nor_an_ignored_file_retires_a_shared_record(project):
    project.write(".gitignore", "*.local.md\n")
    project.write("adr/0001-a/README.md", record("A"))
    project.write("adr/0002-b.md", record("B"))
    project.run("import", "adr")
    project.commit()
    project.write("adr/0001-a/kep.yaml", "status: withdrawn\n")
    project.write("adr/0003-c.md", record("C", "Supersedes ADR-2"))
    assert project.json("import", "--actor", AGENT)["proposed"] == 3
    (project / "adr/0001-a/kep.yaml").unlink()
    (project / "adr/0003-c.md").rename(project / "adr/0003-c.local.md")
    project.run("import")
    assert statuses(project) == {"A": "active", "B": "active", "C": "active"}


def test_the_receipt_gives_the_status_that_was_stored(project):
    project.write("adr/proposed/a.md", record("A", "Simmering"))
    project.write("tasks.jsonl", json.dumps({"type": "task", "title": "T", "status": "Simmering"}))
    assert [note["reason"] for note in project.json("import", "adr", "tasks.jsonl")["remarks"]] == [
        "unknown status 'Simmering', imported as proposed",
        "unknown status 'Simmering', imported as todo",
    ]


def test_a_file_that_reads_as_before_keeps_the_hashes_of_earlier_releases(settled):
    (found,) = settled({"adr/0001-a.md": record("A", date="2024-03-14")})
    assert (found.origin, found.state) == (
        "597e4b733a4c78e8bec944f0d33d1b8d",
        "d6b417164b141894a82bd9354f681c15",
    )


def test_a_replaced_record_keeps_its_link_when_it_is_imported_alone(project):
    old = project.write("adr/0001-use-npm.md", "# 1. Use npm\n\nStatus: accepted\n\nIt is there.\n")
    project.write(
        "adr/0002-use-pnpm.md", "# 2. Use pnpm\n\nStatus: accepted\nSupersedes: 0001\n\nIt is quick.\n"
    )
    workspace = project.open()
    workspace.import_(project / "adr", scope="private")
    before = workspace.show(workspace.list(statuses=["superseded"])[0].id)
    old.write_text(old.read_text().replace("there", "built in"))
    assert workspace.import_(old, scope="private").revised == 1
    assert workspace.show(before.id).links["superseded_by"] == before.links["superseded_by"]
