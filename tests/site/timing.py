"""Time a site in Chromium, from disk: `.venv/bin/python -m tests.site.timing FOLDER`."""

import sys
from pathlib import Path
from statistics import median

from tests.site.browser import browser

RUNS = 7
QUERY = "retry the database"
# Milliseconds from the start of the navigation to the frame after all has loaded.
_OPENED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
# Milliseconds from a change of the query until its results are laid out.
_TYPED = """(query) => {
  const [box, start] = [document.querySelector("[name=q]"), performance.now()];
  box.value = query;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  document.body.getBoundingClientRect();
  return performance.now() - start;
}"""

if __name__ == "__main__":
    site, times = Path(sys.argv[1]).resolve(), {}
    with browser() as chromium:
        for _ in range(RUNS):
            for name in ("index.html", "folders.html", "memories.html"):
                # Each has a new profile, so nothing is cached.
                with chromium.new_page() as page:
                    page.goto((site / name).as_uri())
                    times.setdefault(f"open {name}", []).append(page.evaluate(_OPENED))
                    if name == "memories.html":
                        keys = [page.evaluate(_TYPED, QUERY[: end + 1]) for end in range(len(QUERY))]
                        times.setdefault("a typical key", []).append(median(keys))
                        times.setdefault("the slowest key", []).append(max(keys))
    for name, some in times.items():
        print(f"{name:20} median {median(some):5.0f} ms, worst {max(some):5.0f} ms")
