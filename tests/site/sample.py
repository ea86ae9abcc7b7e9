"""A made-up project with something of everything that the site shows."""

from datetime import UTC, datetime, timedelta
from itertools import count

import memfs
from tests.support import Checkout

FOLDERS = {
    "api/routes": 34,
    "api/auth": 12,
    "billing": 26,
    "carriers": 30,
    "db/migrations": 22,
    "deploy": 9,
    "tracking": 18,
    "web": 48,
    "workers": 14,
}
CODE = {
    "carriers/retry.py": ("MAX_RETRIES = 3\n", "MAX_RETRIES = 5\n"),
    "billing/rounding.py": ("def round_half_even(cents):\n    return round(cents)\n", "PLACES = 2\n"),
}
# A type, a title, a body, a path and a tag.
MEMORIES = [
    ("rule", "Round money half to even", "Use `round_half_even` for every amount.", "billing/**", "money"),
    (
        "decision",
        "Carrier calls retry 3 times",
        "`MAX_RETRIES` is 3, with jitter.",
        "carriers/**",
        "carriers",
    ),
    ("rule", "Store amounts in cents", "Never use a float for money.", "billing/**", "money"),
    ("risk", "Invoices cannot be reissued", "Send a credit note instead.", "billing/**", "money"),
    ("warning", "The sandbox drops webhooks", "Poll for the status in tests.", "carriers/**", "testing"),
    ("rule", "Carrier times are local", "Convert them to UTC at the edge.", "{carriers,tracking}/**", "time"),
    ("decision", "One adapter for each carrier", "Share nothing but the client.", "carriers/**", "carriers"),
    ("risk", "Never edit a merged migration", "Add another one.", "db/**", "database"),
    ("procedure", "Add a column in two steps", "Make it nullable, then fill it.", "db/**", "database"),
    ("decision", "Sessions last 30 days", "They are kept in Redis.", "api/auth/**", "api"),
    ("rule", "Page with cursors", "Offsets skip rows while parcels arrive.", "api/**", "api"),
    (
        "decision",
        "Tracking events are append-only",
        "A correction is a new event.",
        "tracking/**",
        "database",
    ),
    ("warning", "Jobs may run twice", "Make each one safe to repeat.", "workers/**", "testing"),
]


def build(path, home):
    """Make the project, and return it with a person's workspace. Call it as that project's user."""
    project, ticks = Checkout(path, home), count()

    def acting(actor):
        start = datetime(2026, 3, 2, tzinfo=UTC)
        return memfs.open(path, actor=actor, clock=lambda: start + timedelta(minutes=next(ticks)))

    project.git("init", "-q", "-b", "main")
    for folder, files in FOLDERS.items():
        for number in range(files):
            project.write(f"{folder}/part{number}.py", "pass\n")
    for name, (before, _) in CODE.items():
        project.write(name, before)
    memfs.init(path)
    project.commit()
    ana = acting("human:ana")
    for type_, title, body, glob, tag in MEMORIES:
        ana.remember(title, body, type=type_, paths=[glob], tags=[tag], scope="project")
    freeze = "It lasts until the end of January."
    ana.remember("Holiday deploy freeze", freeze, paths=["deploy"], expires="2026-01-31", scope="project")
    ana.correct(
        "Page with cursors", "revise", body="Offsets repeat rows while parcels arrive.", reason="Seen"
    )
    project.commit()
    for name, (_, after) in CODE.items():
        project.write(name, after)
    project.commit()
    acting("agent:codex").correct("Sessions last 30 days", "stale", reason="The login page now says 14 days.")
    why = "Two scans in a minute are one event."
    acting("agent:claude").remember("Drop repeated scans", why, type="rule", scope="project")
    return project, ana
