"""What recall finds with the real model."""

import pytest

from memfs.core.view import View
from memfs.meaning.passages import passages
from memfs.recall.fusion import closeness_by_chance
from memfs.recall.query import parse
from memfs.recall.relevance import relevant
from tests.meaning.notes import add_notes, fillers, no_background, titles
from tests.support import AGENT

pytestmark = pytest.mark.slow


@pytest.fixture
def notes(with_model):
    return add_notes(with_model)


def test_a_car_finds_a_vehicle_only_with_the_model(with_model, notes):
    workspace = with_model.open()
    assert titles(workspace, "car") == ["Fleet policy"]
    for goal in ("car", "cars", "car maintenance"):
        assert [item.title for item in workspace.context(goal).items] == ["Fleet policy"], goal
    assert [source.title for source in workspace.synthesis("car maintenance").sources] == ["Fleet policy"]
    assert workspace.precheck(action="car maintenance").warnings == []
    workspace.setup_search(remove=True)
    assert titles(workspace, "car") == []


@pytest.mark.parametrize(
    "query", ["how do I bake sourdough bread", "write a haiku", "", "?!", "数据库", "база"]
)
def test_nothing_is_found_for_another_subject_or_a_script_that_the_model_lacks(with_model, query):
    add_notes(
        with_model, {"Fleet policy": "Vehicles are serviced.", "测试": "每天运行", "Сборка": "Каждый день"}
    )
    assert titles(with_model.open(), query) == []


def test_relevant_says_how_close_each_hit_is(with_model, notes):
    view = View(with_model.open()._checkout)
    (on_topic,) = relevant(view, "car maintenance", 5).hits
    # One word of a body is under the floor of relevance, but a title's is not.
    assert relevant(view, "write a haiku about autumn leaves", 5).hits == []
    (by_a_word,) = relevant(view, "invoices haiku autumn leaves", 5).hits
    assert by_a_word.memory.title == "Invoices"
    assert by_a_word.closeness < closeness_by_chance(len(notes)) < on_topic.closeness


def test_what_is_meant_to_the_letter_comes_first(with_model):
    close = "The database connection pool has a maximum size, and a server that is full refuses connections."
    aside = 'Holiday rota for the kitchen, with cakes. Ana saw max_pool_size, E0502 and "connection refused".'
    add_notes(with_model, {"Largest size of the pool": close, "Rota": aside})
    workspace = with_model.open()
    for query in ("max_pool_size", "maxPoolSize", "E0502 server"):
        found = workspace.search(query)
        assert found[0].title == "Rota"
        assert found == sorted(found, key=lambda result: -result.score)
    assert titles(workspace, "max_pool_size") == ["Rota", "Largest size of the pool"]
    assert titles(workspace, '"connection refused"') == ["Rota"]


@pytest.mark.parametrize(
    ("query", "exact"),
    [
        ("why is the API slow in 2024", []),
        ("pgbouncer", ["pgbouncer"]),
        ('the "disk full" error', ["disk full"]),
        ("fix ENOSPC in pool.py", ["enospc", "pool py", "poolpi"]),
    ],
)
def test_identifiers_are_told_from_words(query, exact):
    assert parse(query).exact == exact


def test_a_long_memory_shows_the_passage_that_is_close(with_model):
    body = "The build compiles each module and links them. " * 40 + "Every vehicle is serviced yearly. " * 20
    add_notes(with_model, {"Handbook": body + "Lunch is at noon in the kitchen. " * 20})
    (result,) = with_model.open().search("car maintenance")
    assert "vehicle" in result.snippet


def test_a_summary_is_found_by_its_words_and_its_meaning(with_model):
    with_model.remember("Policy", "Twice a year.", summary="When each vehicle is serviced")
    workspace = with_model.open()
    assert [result.snippet for result in workspace.search("car maintenance")] == ["Twice a year."]
    workspace.setup_search(remove=True)
    assert titles(workspace, "vehicles") == ["Policy"]


def test_passages_cover_a_text_and_are_bounded():
    words = [f"w{number}" for number in range(250)]
    cut = passages("Title", " ".join(words))
    assert [word for passage in cut for word in passage.split()[1:]] == words
    assert [len(passage.split()) for passage in cut] == [84, 84, 85]
    assert passages("Title", "") == ["Title"]
    assert len(passages("Title", "x" * 4_000_000)) == 200


def test_filters_hold_however_many_closer_memories_they_leave_out(with_model):
    add_notes(with_model, {f"Car {number}": "Car maintenance." for number in range(110)})
    with_model.remember("Fleet policy", "Every vehicle is serviced twice a year.", tags=["ops"])
    workspace = with_model.open()
    workspace.setup_search()
    assert titles(workspace, "car maintenance", tags=["ops"]) == ["Fleet policy"]
    assert titles(workspace, "car maintenance", scope="private") == []
    assert len(titles(workspace, "automobile repair", limit=0)) >= 110


def test_a_memory_that_is_not_embedded_keeps_its_place_by_words(with_model):
    add_notes(with_model, {"Retry": "Retry it.", "Sending files": "A failed upload is tried again."})
    workspace = with_model.open()
    workspace.setup_search()
    add_notes(with_model, fillers(8) | {"Retry a failed upload": "Thrice.", "Other": "We upload."}, "private")
    with no_background(with_model):
        found = workspace.search("retry a failed upload")
        assert workspace.status().search[2:4] == (2, 12)
    workspace.setup_search(remove=True)
    by_words = titles(workspace, "retry a failed upload")
    for title in ("Retry a failed upload", "Other"):
        assert [result.title for result in found].index(title) == by_words.index(title)
    assert found == sorted(found, key=lambda result: -result.score)


def test_a_revision_a_replacement_and_a_citation_all_count(with_model, notes):
    workspace = with_model.open()
    (before,) = workspace.search("car")
    workspace.cite(before.id, misled=True)
    assert workspace.search("car")[0].score == pytest.approx(before.score / 2, abs=0.001)
    workspace.correct(notes["Invoices"], "revise", body="Dogs must be walked each morning.")
    assert titles(workspace, "puppy exercise") == ["Invoices"]
    workspace.supersede(notes["Authentication"], title="Tokens", body="Use the vault.")
    (item,) = workspace.context("login timeout").items
    assert (item.title, item.replaces) == ("Tokens", notes["Authentication"])


def test_a_proposal_names_what_says_the_same_in_other_words(with_model, notes):
    with_model.open(AGENT).remember(
        "Car upkeep", "Fleet cars need servicing each six months.", scope="project"
    )
    (similar,) = with_model.open().proposals()[0].similar
    assert similar.id == notes["Fleet policy"]
    assert similar.similarity < 0.3 < 0.6 < similar.closeness


def test_automatic_review_holds_a_paraphrase_for_a_person(with_model):
    with_model.remember("Database backups are taken every night and kept for a month")
    workspace = with_model.open()
    paraphrase = {"title": "The DB is backed up nightly, with copies retained monthly", "confidence": 0.9}
    workspace.reflect(candidates=[paraphrase], persist=True)
    assert workspace.review_drain().decisions[0].reasons == ["contradiction_candidate"]
    workspace.setup_search(remove=True)
    assert workspace.review_drain().decisions[0].reasons == []
