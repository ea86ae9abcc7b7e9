"""Sibyl's command for graph entities, which memfs only redirects."""

GROUP = ""
ABOUT = "Sibyl has these commands. memfs only says what to run in their place.\n"
