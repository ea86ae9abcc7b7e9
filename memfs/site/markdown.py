"""Markdown as HTML. Every tag is written here and all text is escaped, so no text becomes markup."""

import re
from collections.abc import Callable
from html import escape
from typing import Any

import pyromark
from markupsafe import Markup

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_WIKILINKS
)
# What scrolls sideways must be within the keyboard's reach.
_TAGS = {
    "Paragraph": ("<p>", "</p>\n"),
    "BlockQuote": ("<blockquote>", "</blockquote>\n"),
    "CodeBlock": ('<pre tabindex="0"><code>', "</code></pre>\n"),
    # Agents read raw HTML and comments as they are written, so people get to as well.
    "HtmlBlock": ('<pre class="raw">', "</pre>\n"),
    "Item": ("<li>", "</li>\n"),
    "Emphasis": ("<em>", "</em>"),
    "Strong": ("<strong>", "</strong>"),
    "Strikethrough": ("<s>", "</s>"),
    "Table": ('<div class="table" tabindex="0"><table>', "</table></div>\n"),
    "TableHead": ("<thead><tr>", "</tr></thead>\n"),
    "TableRow": ("<tr>", "</tr>\n"),
}
_EMPTY = {"SoftBreak": "\n", "HardBreak": "<br>\n", "Rule": "<hr>\n"}
_is_address = re.compile(r"(?:https?://|mailto:)", re.IGNORECASE | re.ASCII).match

# Gives the page of the memory that a link's target or a span of code names. The flag is for a wiki link.
Resolve = Callable[[str, bool], str | None]


def to_html(text: str, resolve: Resolve) -> Markup:
    html: list[str] = []
    # For each open element, its name and what closes it.
    open_: list[tuple[str, str]] = []
    events: list[Any] = [*_PARSER.events(text)]
    # The page's title is its only h1, and the highest heading of the text comes right below it.
    starts = (event.get("Start") for event in events if type(event) is dict)
    headings = (start["Heading"] for start in starts if type(start) is dict and "Heading" in start)
    top = min(map(_level, headings), default=2)
    for event in events:
        kind, value = _split(event)
        if kind == "Start":
            name, details = _split(value)
            opening, closing = _element(name, details, open_[-1][0] if open_ else "", top, resolve)
            html.append(opening)
            open_.append((name, closing))
        elif kind == "End":
            html.append(open_.pop()[1])
        elif kind == "Code":
            page, code = resolve(value, False), f"<code>{escape(value)}</code>"
            html.append(f'<a href="{escape(page)}">{code}</a>' if page and not _in_link(open_) else code)
        elif kind == "TaskListMarker":
            html.append("☑ " if value else "☐ ")
        elif kind == "FootnoteReference":
            html.append(f"<sup>{escape(value)}</sup>")
        else:
            html.append(_EMPTY.get(kind) or escape(value))
    return Markup("".join(html))


def _split(event: Any) -> tuple[str, Any]:
    return (event, "") if type(event) is str else next(iter(event.items()))


def _level(heading: Any) -> int:
    return int(heading["level"][1])


def _in_link(open_: list[tuple[str, str]]) -> bool:
    return any(name in ("Link", "Image") for name, _ in open_[-3:])


def _element(name: str, details: Any, parent: str, top: int, resolve: Resolve) -> tuple[str, str]:
    if name == "Heading":
        level = min(_level(details) - top + 2, 6)
        return f"<h{level}>", f"</h{level}>\n"
    if name == "List":
        return ("<ul>", "</ul>\n") if details is None else (f'<ol start="{details:d}">', "</ol>\n")
    if name == "TableCell":
        return ("<th>", "</th>") if parent == "TableHead" else ("<td>", "</td>")
    if name == "FootnoteDefinition":
        return f'<div class="footnote"><sup>{escape(details)}</sup>', "</div>\n"
    if name == "Link":
        return _link(details, resolve)
    if name == "Image":
        # An image would tell its host who is reading, so it is only a link.
        opening, closing = _link(details, resolve) if parent != "Link" else ("", "")
        return f"{opening}[image: ", f"]{closing}"
    return _TAGS.get(name, ("", ""))


def _link(details: Any, resolve: Resolve) -> tuple[str, str]:
    kind, _ = _split(details["link_type"])
    target = ("mailto:" if kind == "Email" else "") + details["dest_url"]
    if _is_address(target):
        return f'<a href="{escape(target)}" rel="noreferrer nofollow" class="outside">', "</a>"
    if page := resolve(target, kind == "WikiLink"):
        return f'<a href="{escape(page)}">', "</a>"
    return f'<span class="unlinked" title="{escape(target)}">', "</span>"
