"""What the site says, and what it never says."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memfs.site.folders import Coverage
from memfs.site.gathering import gather
from memfs.site.markdown import to_html
from tests.support import AGENT, cloud_key, new_project, tree


def exported(project, actor=None):
    """The text of each file of the site."""
    (project.open(actor) if actor else project.open()).export_html()
    return {name: data.decode() for name, data in tree(project / ".sibyl/site").items()}


def words_in(page):
    return " ".join(re.sub(r"<[^>]*>", "", page).split())


def test_the_front_page_has_all_that_needs_a_person(project):
    project.write("src/pool.py", "def open_pool():\n    return 1\n")
    project.commit()
    project.remember("Pools", "Call `open_pool` once.")
    project.remember("Freeze", "No deploys.", expires="2020-01-01")
    project.remember("Later", "Not yet due.", expires="2999-01-01")
    disputed = project.remember("Retries", "Three times.")
    project.commit()
    project.write("src/pool.py", "def connect():\n    return 1\n")
    agent = project.open(AGENT)
    objected = agent.correct(disputed, "wrong", reason="It is five now")
    agent.remember("Use pnpm", "Never npm.", scope="project")

    result = project.json("export", "html")
    assert result["attention"] == {"code": 1, "objection": 1, "proposal": 1, "overdue": 1, "diverged": 0}
    front = words_in((project / result["front_page"]).read_text())
    assert "Code has changed Pools open_pool is gone from src/pool.py" in front
    assert "Objections Retries agent:tester says that it is wrong: It is five now" in front
    assert "Waiting proposals Use pnpm agent:tester wants to add it: Never npm." in front
    assert "Past review date Freeze It was due for review on 2020-01-01." in front
    objection = (project / f".sibyl/site/memories/{objected.proposal_id}.html").read_text()
    assert "What it says now Three times." in words_in(objection)
    assert project.git("status", "--porcelain", ".sibyl/site") == ""


def test_a_page_has_its_revisions_what_it_replaced_and_what_it_cites(project):
    person = project.open()
    guide = project.remember("Guide", "Read it.")
    old = project.remember("Retries", "Retry three times with jitter.")
    project.commit()
    change = project.open(AGENT).correct(old, "revise", body="Retry five times with jitter.", reason="Flaky")
    person.approve(change.proposal_id, apply=True)
    new = person.supersede(old, "Retries", f"Retry five times with backoff. See `{guide}`.").record_id

    site = exported(project)
    before, after = site[f"memories/{old}.html"], site[f"memories/{new}.html"]
    assert "<del>Retry <mark>three </mark>times with jitter.</del>" in before
    assert re.search(r"Revised by agent:tester on \S+, and applied by human:tester Flaky", words_in(before))
    assert f'It was replaced by <a href="{new}.html">' in before
    assert "What it replaced Retries" in words_in(after) and "<mark>jitter</mark>" in after
    assert f'<a href="{guide}.html"><code>{guide}</code></a>' in after
    assert f'Cited by</dt><dd><a href="{new}.html">' in site[f"memories/{guide}.html"]


def test_imported_notes_link_to_each_other_and_are_shown_as_their_files_now_are(project):
    project.write("docs/a.md", "# Alpha\n\nSee [the other](sub/b%20c.md#top), [[b c]] and [this](lost.md).\n")
    project.write("docs/sub/b c.md", "# Beta\n\nAt first.\n")
    person = project.open()
    person.import_(project / "docs")
    project.write("docs/sub/b c.md", "# Beta\n\nAnd now.\n")
    alpha, beta = (person.show(title).id for title in ("Alpha", "Beta"))
    site = exported(project)
    assert (
        f'<a href="{beta}.html">the other</a>, <a href="{beta}.html">b c</a>'
        in site[f"memories/{alpha}.html"]
    )
    assert 'href="lost.md"' not in site[f"memories/{alpha}.html"]
    assert "<p>And now.</p>" in site[f"memories/{beta}.html"]


def test_a_memory_that_two_branches_changed_needs_a_person(project):
    id_ = project.remember("Retries", "Three.")
    project.commit()
    for branch in ("left", "right"):
        project.git("switch", "-q", "-c", branch, "main")
        project.open().correct(id_, "revise", body=f"As on the {branch}.")
        project.commit()
    project.git("merge", "-q", "-X", "ours", "left")
    site = exported(project)
    assert "Changed on two branches Retries" in words_in(site["index.html"])
    assert all(f"As on the {side}." in words_in(site[f"memories/{id_}.html"]) for side in ("left", "right"))


def test_text_that_was_once_withheld_stays_out_of_the_revisions(project):
    person, id_ = project.open(), project.remember("Access", "Ask wombat.", reason="wombat said so")
    project.commit()
    project.open(AGENT).correct(id_, "revise", body="Ask wombat twice.")
    person.correct(id_, "mark_sensitive", reason="It names wombat")
    person.correct(id_, "restore", reason="To take wombat out")
    person.correct(id_, "revise", body="Ask the desk.", reason="Less wombat")
    person.correct(id_, "revise", body="Ask the front desk.", reason="Clearer")
    site = exported(project)
    assert [name for name, text in site.items() if "wombat" in text] == []
    assert "Clearer" in site[f"memories/{id_}.html"] and "<mark>front </mark>" in site[f"memories/{id_}.html"]


def test_what_a_memory_replaced_is_left_out_once_that_is_withheld(project):
    person, old = project.open(), project.remember("Wombat", "Ask wombat.")
    new = person.supersede(old, "Access", "Ask the desk.", reason="wombat left").record_id
    person.correct(old, "hide")
    site = exported(project)
    assert [name for name, text in site.items() if "wombat" in text.lower() or old in text] == []
    assert f"memories/{new}.html" in site


def test_an_agents_hiding_is_listed_without_its_text_and_a_private_proposal_is_not(project):
    id_ = project.remember("Wombat", "Ask wombat.")
    project.commit()
    agent = project.open(AGENT)
    agent.correct(id_, "hide", reason="It names wombat")
    agent.share(project.remember("Mine", "A private wombat.", scope="private"), apply=True)
    site = exported(project)
    assert len(project.open().proposals()) == 2
    assert "1 Waiting proposals" in words_in(site["index.html"])
    assert "A withheld memory agent:tester has hidden it." in words_in(site["index.html"])
    assert [name for name, text in site.items() if "wombat" in text.lower()] == []


def test_an_outdated_proposal_comes_last_and_is_not_offered_for_approval_though_withheld(project):
    id_ = project.remember("Wombat", "Ask wombat.")
    project.commit()
    agent = project.open(AGENT)
    outdated = agent.correct(id_, "wrong").proposal_id
    project.open().correct(id_, "hide")
    agent.remember("Use pnpm", "Never npm.", scope="project")
    site = exported(project)
    assert "memfs approve" not in site[f"memories/{outdated}.html"]
    assert "Never npm. A withheld memory agent:tester says that it is wrong. It is outdated." in words_in(
        site["index.html"]
    )


def test_a_wiki_link_finds_the_one_memory_with_that_title(project):
    rules = project.remember("Testing Rules", "Run them.")
    for body in ("One.", "Two."):
        project.remember("Twin", body)
    project.open().correct(project.remember("Hidden", "Text."), "hide")
    id_ = project.remember("Guide", "[[testing rules]] [[Twin]] [[Hidden]]")
    page = exported(project)[f"memories/{id_}.html"]
    assert f'<a href="{rules}.html">testing rules</a>' in page and page.count('class="unlinked"') == 2


def test_a_quoted_line_of_code_shows_no_credential(project):
    project.write("settings.py", 'UPLOAD_KEY = "none"\n')
    project.commit()
    id_ = project.remember("Uploads", "`UPLOAD_KEY` is `none` here.")
    project.commit()
    project.write("settings.py", f'UPLOAD_KEY = "{cloud_key()}"\n')
    site = exported(project)
    assert "[masked: " in site[f"memories/{id_}.html"]
    assert not any(cloud_key() in text for text in site.values())


def test_folders_count_the_memories_about_them_and_the_stale_ones(project):
    for path in ("src/api/a.py", "src/db/b.py", "src/db/c.sql", "web/d.ts"):
        project.write(path, "pass\n")
    project.write("old/deep/e.py", "def legacy_call():\n    pass\n")
    project.write("src/db/f.py", "def open_pool():\n    pass\n")
    project.commit()
    project.remember("All of src", paths=["src/**"])
    project.remember("Any SQL", paths=["*.sql"])
    project.remember("By name", paths=["a.py"])
    project.remember("Everything", paths=["**"])
    project.remember("Pool", "Call `open_pool`, as `src/api/a.py` does.")
    project.remember("Legacy", paths=["old/deep/e.py"])
    project.open().correct(project.remember("Retired", paths=["web"]), "wrong")
    project.commit()
    project.write("src/db/f.py", "x = 1\n")
    project.git("rm", "-rq", "old")

    def figures(folder):
        yield folder.path, (folder.files, folder.memories, folder.stale)
        for child in folder.children:
            yield from figures(child)

    site = project.open()._read(gather)
    assert dict(figures(Coverage(site.files, site.memories.values()).tree())) == {
        "": (5, 5, 2),
        "src": (4, 4, 1),
        "src/api": (1, 3, 0),
        "src/db": (3, 3, 1),
        "old": (0, 1, 1),
        "web": (1, 0, 0),
    }


def test_an_empty_project_outside_git_has_a_site(tmp_path):
    site = exported(new_project(tmp_path / "bare", git=False))
    assert "Nothing needs your attention" in site["index.html"]
    assert "no shared memory yet" in site["index.html"]


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


_PIECES = [
    *("<script>", "</script>", "<img src=x onerror=y>", "<!--", "-->", "<a href='javascript:x'>", '"', "'"),
    *(
        "[a](",
        "![a](",
        "[^a]",
        "[^a]: ",
        "[a]: ",
        "[a]",
        "[[",
        "]]",
        ")",
        "<",
        ">",
        "`",
        "```",
        "*",
        "|",
        "|-|",
    ),
    *(
        "javascript:x",
        "JaVa&#9;script:x",
        "data:text/html,x",
        "//host",
        "https://host/",
        ' "t"',
        " onclick=x",
    ),
    *("\n", "\n\n", "# ", "- ", "1. ", "> ", "&lt;", "&#34;", " "),
]
_TAGS = {"p", "blockquote", "pre", "code", "li", "ul", "ol", "em", "strong", "s", "a", "span", "sup", "div"}
_TAGS |= {"table", "thead", "tr", "th", "td", "br", "hr", "h2", "h3", "h4", "h5", "h6"}


@given(st.lists(st.sampled_from(_PIECES), max_size=12).map("".join))
def test_no_markdown_becomes_markup_of_its_own(text):
    for tag, attributes in Elements(to_html(text, lambda *_: None)).found:
        assert tag in _TAGS
        assert attributes.keys() <= {"class", "href", "rel", "start", "tabindex", "title"}
        assert attributes.get("href", "https://").startswith(("https://", "mailto:"))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("# A\n## *B*", "<h2>A</h2>\n<h3><em>B</em></h3>\n"),
        ("3. a\n- [x] b", '<ol start="3"><li>a</li>\n</ol>\n<ul><li>☑ b</li>\n</ul>\n'),
        ("a <b>c</b>", "<p>a &lt;b&gt;c&lt;/b&gt;</p>\n"),
        ("[a](javascript:x)", '<p><span class="unlinked" title="javascript:x">a</span></p>\n'),
        (
            "![a](https://host/a.png)",
            '<p><a href="https://host/a.png" rel="noreferrer nofollow" class="outside">[image: a]</a></p>\n',
        ),
        (
            "|a|\n|-|\n|b|",
            '<div class="table" tabindex="0"><table><thead><tr><th>a</th></tr></thead>\n'
            "<tr><td>b</td></tr>\n</table></div>\n",
        ),
    ],
)
def test_markdown(text, html):
    assert to_html(text, lambda *_: None) == html
