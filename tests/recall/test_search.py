import os
import shutil
import unicodedata
from datetime import UTC, datetime

from hypothesis import example, given
from hypothesis import strategies as st

from memfs.recall import candidates, index, indexing
from tests.support import AGENT, tree

TEXTS = {
    "snake": "Raise max_pool_size when the queue backs up.",
    "camel": "Call getUserName before rendering.",
    "decoy": "The size of the max is a user's name for a pool of C code in a file.",
    "path": "Connections are made in src/db/engine.py only.",
    "cpp": "The codec is written in C++ for speed.",
    "sharp": "The installer is written in C#.",
    "accent": "Le café ferme tôt. Straße.",
    "chinese": "我们决定使用数据库连接池来提高性能",
    "japanese": "デプロイの前にテストを実行する",
    "korean": "데이터베이스를 백업합니다",
    "hindi": "यह किताब अच्छी है",
    "brand": "We host on GitHub and don't mirror.",
    "hyphen": "The pre-commit hook broke authentication.",
}
FINDS = [
    ("max_pool_size", "snake", "**max_pool_size**"),
    ("maxPoolSize", "snake", "**max_pool_size**"),
    ("get_user_name", "camel", "**getUserName**"),
    ("getusername", "camel", "**getUserName**"),
    ("src/db/engine.py", "path", "**src/db/engine.py**"),
    ("engine.py", "path", "**engine.py**"),
    ("c++", "cpp", "**C++**"),
    ("C#", "sharp", "**C#**"),
    ("CAFE", "accent", "**café**"),
    (unicodedata.normalize("NFD", "tôt"), "accent", "**tôt**"),
    ("strasse", "accent", "**Straße**"),
    ("数据库", "chinese", "**数据库**"),
    ('"数据库连接"', "chinese", "**数据库连接**"),
    ("池", "chinese", "**池**"),
    ("ﾃｽﾄ", "japanese", "**テスト**"),
    ("데이터베이스", "korean", "**데이터베이스**"),
    ("किताब", "hindi", "**किताब**"),
    ("github", "brand", "**GitHub**"),
    ("don’t", "brand", "**don't**"),
    ("precommit", "hyphen", "**pre-commit**"),
    ("what breaks?", "hyphen", "**broke**"),
    ("auth", "hyphen", "**authentication**"),
    ('"backs up"', "snake", "**backs up**"),
]


def titles(results):
    return [result.title for result in results]


def test_spellings_scripts_and_identifiers_are_found_and_marked(project):
    workspace = project.open()
    for title, body in TEXTS.items():
        workspace.remember(title, body)
    best = [(query, *workspace.search(query)[:1]) for query, _, _ in FINDS]
    assert [(query, found.title) for query, found in best] == [(query, title) for query, title, _ in FINDS]
    assert [(f.snippet, m) for (_, f), (_, _, m) in zip(best, FINDS, strict=True) if m not in f.snippet] == []
    assert titles(workspace.search("max_pool_size")) == ["snake"]
    assert workspace.search('"up backs"') == workspace.search("no_such_file") == []


def test_any_text_is_a_query(project):
    workspace = project.open()
    workspace.remember("Operators", "AND OR NOT NEAR title: (a) * ^ # 数据", type="risk")

    @given(st.text() | st.text("\"'*^:()-+#_. aNOR数\0"))
    @example("\udcff NEAR(")
    @example("word " * 20_000)
    @example('"' + "a " * 3000 + '"')
    def ask(text):
        assert titles(workspace.search(text)) in ([], ["Operators"])
        assert len(workspace.context(f"{text}.").items) <= 1
        assert len(workspace.precheck(command=f"{text}.").warnings) <= 1

    ask()
    assert project.json("search", '"NEAR( title: -x')["results"][0]["title"] == "Operators"


def test_rare_words_titles_and_nearness_rank_higher(project):
    workspace = project.open()
    filler = "lorem ipsum dolor " * 40
    workspace.remember("Apart", f"retry {filler} budget")
    workspace.remember("Together", f"retry budget {filler}")
    workspace.remember("Retry budget", f"see {filler} above")
    workspace.remember("Common", f"retry {filler} later")
    found = workspace.search("what is the retry budget?")
    assert titles(found) == ["Retry budget", "Together", "Apart", "Common"]
    assert titles(workspace.search("retry budget", limit=1)) == ["Retry budget"]


def test_one_text_scores_the_same_in_a_large_store_and_a_small_one(project):
    workspace = project.open()
    for number in range(6):
        workspace.remember(f"Note {number}", "kafka " + "and other things " * 30, scope="project")
    for scope in ("project", "private"):
        workspace.remember("Kafka lag", "Watch it.", scope=scope)
    first, second, *_ = project.json("search", "kafka", "lag")["results"]
    assert {first["scope"], second["scope"]} == {"project", "private"}
    assert first["score"] == second["score"]


def test_filters(project):
    def on(day):
        return project.open(clock=lambda: datetime(2024, 3, day, 12, tzinfo=UTC))

    on(1).remember("A", "cache", type="rule", tags=["Ops", "db"], paths=["src/**/*.py"], scope="project")
    on(2).remember("B", "cache", type="decision", tags=["ops"], paths=["web/app.ts"])
    for options, wanted in [
        (["--type", "rule"], "A"),
        (["--tag", "ops,DB"], "A"),
        (["--path", "src/db/pool.py"], "A"),
        (["--path", "web"], "B"),
        (["--path", "web/*.ts"], "B"),
        (["--path", "docs"], ""),
        (["--scope", "private"], "B"),
        (["--since", "2024-03-02"], "B"),
        (["--until", "2024-03-01"], "A"),
    ]:
        assert "".join(r["title"] for r in project.json("search", "cache", *options)["results"]) == wanted
    assert project.error("search", "cache", "--since", "soon", status=2)["code"] == "usage"


def test_only_what_is_recallable_is_served(project):
    workspace = project.open()
    options = {"type": "risk", "paths": ["a.py"], "scope": "project"}
    ids = [workspace.remember(f"Zebra {number}", "zebra crossing", **options).id for number in range(5)]
    project.open(AGENT).remember("Zebra proposed", "zebra crossing", **options)
    assert len(workspace.search("zebra")) == 5
    for id_, action in zip(ids[1:], ("wrong", "hide", "tombstone", "mark_sensitive"), strict=True):
        workspace.correct(id_, action, reason="No longer so")
    session = workspace.session("zebra")
    for served in (
        workspace.search("zebra"),
        workspace.context("zebra", paths=["a.py"]).items,
        workspace.precheck(["a.py"], action="zebra crossing").warnings,
        workspace.synthesis("zebra").sources,
        session.relevant + session.recent,
    ):
        assert [each.id for each in served] == ids[:1]
    workspace.correct(ids[2], "restore", reason="It is so")
    assert {result.id for result in workspace.search("zebra")} == {ids[0], ids[2]}


def test_a_review_date_is_flagged_once_its_day_is_over(project):
    project.remember("Pin node", "Until the fix.", type="warning", expires="2020-05-01")
    for day, expired in ((1, False), (2, True)):
        workspace = project.open(clock=lambda day=day: datetime(2020, 5, day, 12, tzinfo=UTC))
        assert workspace.search("node")[0].expired is expired
    for command in ("search", "context", "session", "synthesis", "precheck --action"):
        assert "past its review date" in project.run(*command.split(), "pin node").stdout


def test_bounded_work_still_finds_the_best(project, monkeypatch):
    lines = [f'{{"title": "Note {n}", "body": "cache queue filler {n}"}}' for n in range(300)]
    workspace = project.open()
    workspace.remember("Cache", "All about it.")
    workspace.remember("Rare", "A zebra in the queue.")
    workspace.remember("Filtered", "cache and much else besides that", type="plan")
    workspace.search("cache")
    workspace.import_(project.write("many.jsonl", "\n".join(lines)), scope="private")
    monkeypatch.setattr(candidates, "SCORED", 60)
    assert workspace.search("cache")[0].title == "Cache"
    assert workspace.search("cache queue zebra")[0].title == "Rare"
    assert titles(workspace.search("cache", types=["plan"])) == ["Filtered"]
    assert len(workspace.search("cache", limit=0)) == 302


def test_a_revised_memory_is_scored_as_in_a_fresh_index(project):
    workspace = project.open()
    id_ = project.remember("Queue", "We use rabbit.")
    project.remember("Other", "We use kafka and rabbit.")
    workspace.search("rabbit")
    workspace.correct(id_, "revise", body="We use kafka.", reason="Moved")
    found = workspace.search("kafka rabbit")
    assert titles(workspace.search("rabbit")) == ["Other"]
    shutil.rmtree(project / ".sibyl/cache")
    assert project.open().search("kafka rabbit") == found


def test_an_index_made_by_other_rules_is_made_again(project, monkeypatch):
    project.remember("Queue", "We use rabbit.")
    with monkeypatch.context() as patch:
        patch.setattr(index, "RULES", "older")
        patch.setattr(indexing, "indexed", lambda *_: " other # ")
        assert project.open().search("rabbit") == []
    assert titles(project.open().search("rabbit")) == ["Queue"]


def test_recall_works_where_no_cache_can_be_written(project):
    id_ = project.remember("Pin node", "Until the fix.", type="warning")
    shutil.rmtree(project / ".sibyl/cache")
    # Permissions do not stop root; a file in the folder's place does.
    project.write(".sibyl/cache", "")
    before = tree(project.path)
    os.chmod(project / ".sibyl", 0o555)
    for command in ("search", "context", "session", "synthesis", "precheck --action"):
        assert id_ in project.run(*command.split(), "pin node").stdout
    os.chmod(project / ".sibyl", 0o755)
    assert tree(project.path) == before
