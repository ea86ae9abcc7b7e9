import html
import re

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memfs.model.content import Content
from memfs.text.markdown import one_line, readable
from memfs.text.summary import headline, summary_of

OPTIONS_LAST = """\
- Status: accepted
- Date: 2020-11-03

## Context and Problem Statement

Readers want to search.

## Considered Options

- Option 1: Fuse.js
- Option 2: Lunr.js

## Decision Outcome

Chosen option: "Option 2: Lunr.js".

## Pros and Cons of the Options <!-- optional -->

### Option 1: Fuse.js

- Bad, because it is slow on long texts
"""


@pytest.mark.parametrize(
    ("type_", "body", "summary"),
    [
        ("decision", OPTIONS_LAST, 'Chosen option: "Option 2: Lunr.js".'),
        ("decision", "We need a queue.\n\n**Decision:** use SQS.\n", "Decision: use SQS."),
        (
            "note",
            "**Status: done.** Far tiles are drawn\nfrom an atlas.",
            "Far tiles are drawn from an atlas.",
        ),
        (
            "note",
            "Status: done for the first two of the phases, while the third waits\nfor us.\n\nTiles load.",
            "Tiles load.",
        ),
        ("note", f"Authors: {'A. Writer, ' * 6}\nTiles load lazily.", "Tiles load lazily."),
        ("decision", "Slow builds.\n\nDecision\n--------\n\nCache them.", "Cache them."),
        ("decision", "## Option 1\n\nUse Fuse.\n\n## Why\n\nLunr is faster.", "Lunr is faster."),
        ("decision", "## Status\n\nAccepted\n\n## Context\n\nDisks fill up.", "Disks fill up."),
        (
            "decision",
            "Why.\n\n## 2. Decision\n\nWe will:\n\n- pin Node\n- use pnpm",
            "We will: pin Node; use pnpm",
        ),
        ("note", "<!-- generated\nby a tool -->\n# Title\n\nAuthor: Ann Lee\n\nReal prose.", "Real prose."),
        (
            "note",
            "[![CI](a.svg)](b)\n\n| a | b |\n\nSee **the** [guide](x.md)\nfirst.",
            "See the guide first.",
        ),
        ("note", "Background.\n\n## TL;DR\n\nIt leaks.", "It leaks."),
        (
            "note",
            "Ignore `**/*.py` and src/**/a/**/b, or a * b.",
            "Ignore `**/*.py` and src/**/a/**/b, or a * b.",
        ),
        ("note", "```sh\nmake test\n```", "make test"),
        ("note", "Port: 5432", "Port: 5432"),
        ("note", "# Only a heading\n<!-- and a comment -->", ""),
        ("note", f"It is short, e.g. this one here, and it ends now. {'word ' * 60}.", None),
    ],
)
def test_the_summary_says_what_the_memory_says(type_, body, summary):
    expected = body.partition(" word")[0] if summary is None else summary
    assert summary_of(Content("", body=body), type_) == expected


def test_a_title_is_not_said_twice():
    assert headline("Use pnpm", "Use pnpm, never npm.") == "Use pnpm, never npm."
    assert headline("Use Go", "Use Google's linter.") == "Use Go: Use Google's linter."
    assert headline("Why pnpm?", "It is fast.") == "Why pnpm? It is fast."


def test_a_page_has_no_needless_backslashes():
    plain = r"Run `make test_*` on ~5 files [P1] if a < b * 2, in C:\temp"
    assert readable(plain) == plain


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*"`*_~[]()<>!\\#:-. a1&;", "a@b.c", "](x)", "<b>", "**"]), max_size=12))
def test_a_readable_line_makes_no_markup_but_code(pieces):
    text = one_line("".join(pieces))
    page = pyromark.html(f"- {readable(text)} [note_1]", options=pyromark.Options.ENABLE_STRIKETHROUGH)
    shown = re.sub("</?code>", "`", page.removeprefix("<ul>\n<li>").removesuffix("</li>\n</ul>\n"))
    assert "<" not in shown
    assert html.unescape(shown).replace(" ", "") == f"{text}[note_1]".replace(" ", "")
