"""The site in Chromium: from disk and from a host, by keyboard, on a phone, and with hostile text."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.browser import CHROMIUM, browser
from tests.site.sample import build
from tests.support import AGENT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs chromium")]

# The text that is hardest to read on a page, and its contrast ratio as WCAG defines it.
_WORST_CONTRAST = """() => {
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (each) =>
    each ? [...behind(each.parentElement), getComputedStyle(each).backgroundColor] : [];
  return [...document.body.querySelectorAll("*")]
    .filter((each) => [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .map((each) => {
      const [back, front] = [luminance(behind(each)), luminance([getComputedStyle(each).color])];
      return [Math.max(back, front) / Math.min(back, front), each.outerHTML];
    })
    .sort((a, b) => a[0] - b[0])[0];
}"""


@pytest.fixture
def page():
    """A page that notes its requests, and fails the test on any error, such as a breach of the policy."""
    with browser() as chromium:
        page, errors = chromium.new_page(), []
        page.requests = []
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
        assert errors == []


@pytest.fixture
def host(tmp_path):
    """The address of a static host on loopback that serves `tmp_path`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def test_a_lead_finds_things_by_keyboard_and_on_a_phone(page, tmp_path):
    project, person = build(tmp_path / "parcels", Path(os.environ["HOME"]))
    site = (project / person.export_html().output).as_uri()
    titles = page.locator("#results > li > a")

    page.goto(f"{site}/index.html")
    page.keyboard.press("/")
    page.keyboard.type("CARRIER")
    page.keyboard.press("Enter")
    expect(titles).to_have_count(4)
    assert titles.last.inner_text() == "The sandbox drops webhooks"
    page.keyboard.press("ArrowDown")
    expect(titles.first).to_be_focused()
    page.get_by_label("Attention").select_option("code")
    expect(titles).to_have_text(["Carrier calls retry 3 times"])
    page.get_by_role("button", name="Clear the filters").press("Enter")
    page.keyboard.type("offséts arr")
    expect(titles).to_have_text(["Page with cursors"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("insertion")).to_have_text("Offsets repeat rows while parcels arrive.")
    revised = page.url
    page.go_back()
    expect(titles).to_have_text(["Page with cursors"])

    page.get_by_role("link", name="Folders").press("Enter")
    page.get_by_role("link", name="1 stale in billing").press("Enter")
    expect(titles).to_have_text(["Round money half to even"])
    stale = titles.evaluate("link => link.href")

    page.set_viewport_size({"width": 360, "height": 700})
    backgrounds = set()
    for address in (
        f"{site}/index.html",
        f"{site}/memories.html?q=e",
        f"{site}/folders.html",
        revised,
        stale,
    ):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            ratio, element = page.evaluate(_WORST_CONTRAST)
            assert ratio >= 4.5, (scheme, element)
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    assert all(address.startswith(site) for address in page.requests)


def test_a_search_finds_what_the_list_shows_and_owns_up_to_retired_memories(page, project):
    person, cut = project.open(), f"Call `{'long_name ' * 30}` first."
    person.remember("Straße", "Die Größe, οδοστρωτήρας.", tags=["c++", "#ops"], scope="project")
    person.remember("Arabic", "استخدم `redact()` دائما", scope="project")
    person.remember("Cut", cut, scope="project")
    person.correct(project.remember("Use pnpm", "Never npm."), "wrong")
    project.open(AGENT).remember("Cut too", cut, scope="project")
    site = (project / person.export_html().output).as_uri()
    titles = page.locator("#results > li > a")

    for name in ("index.html", "memories.html"):
        page.goto(f"{site}/{name}")
        expect(page.locator("main code", has_text="long_name").first).to_contain_text("…")
    expect(page.locator("code", has_text="redact()")).to_have_css("direction", "ltr")
    for query in ("STRASSE", "GRÖSSE", "ΟΔΟΣ", "#c++", "#ops"):
        page.get_by_role("searchbox").fill(query)
        expect(titles).to_have_text(["Straße"])
    assert "##" not in page.locator("#results").inner_text()
    page.get_by_role("searchbox").fill("pnpm")
    expect(page.get_by_role("status")).to_have_text("0 results")
    page.get_by_role("button", name="Show 1 retired").press("Enter")
    expect(titles).to_have_text(["Use pnpm"])


def test_hostile_text_stays_text_on_a_host_under_a_subpath(page, project, host):
    attack = f"\"'></script></title><img src={host}/outside onerror=alert(1)><b id=planted>{{{{ 7*7 }}}}"
    body = f"{attack}\n\n![x]({host}/outside) [y](javascript:alert(1)) &#x202e;\u2066z"
    body += "\n\n<script>alert(1)</script>"
    folder = "<b id=planted>&x"
    project.write(f"{folder}/a.py", "pass\n")
    author = project.open("human:<b/id=planted>")
    id_ = author.remember(attack, "Plain.", tags=[attack], paths=[f"{folder}/**", attack], scope="project").id
    author.correct(id_, "revise", body=body, reason=attack)
    for number in range(32):
        author.remember(f"Note {number}", scope="project")
    project.commit()
    proposal = project.open(AGENT).correct(id_, "revise", body=f"{body}!", reason=attack).proposal_id
    author.export_html(project / "a b/site")
    site = f"{host}/project/a%20b/site/"

    for name in (
        "",
        "folders.html",
        "memories.html?q=onerror",
        f"memories/{proposal}.html",
        f"memories/{id_}.html",
    ):
        page.goto(site + name)
        assert page.locator("#planted, main img, main script, [onerror], [href^=javascript]").count() == 0
        assert "<b id=planted>" in page.locator("main").inner_text()
    assert page.get_by_role("heading", level=1).inner_text() == attack
    assert "\\u202e\\u2066z" in page.get_by_role("article").inner_text()

    page.locator(".chips a").click()
    expect(page.get_by_role("status")).to_have_text("2 results")
    page.goto(f"{site}folders.html")
    page.locator(".map a").click()
    expect(page.locator("#results > li > a")).to_have_text([attack])
    page.get_by_role("button", name="Clear the filters").click()
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#results > li")).to_have_count(34)
    assert all(address.startswith(site) for address in page.requests)

    # Should markup ever get in, the policy still lets it run nothing.
    with page.context.browser.new_page() as probe:
        index = project / "a b/site/index.html"
        planted = "<script>window.ran = true</script>"
        index.write_text(index.read_text().replace("<footer>", f"{planted}<footer>"))
        probe.goto(site)
        assert probe.evaluate("window.ran") is None
