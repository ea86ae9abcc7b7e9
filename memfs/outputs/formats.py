"""The table of output formats. A renderer loads when an output asks for it."""

from typing import NamedTuple

from memfs.store.settings import Settings

MEMORY, OKF, HTML = "memory", "okf", "html"


class Format(NamedTuple):
    # Where it goes: by default for memory, okf and html, and always for an agent's.
    place: str
    # The module in this package whose `prepare` gives the `Ownership` of such an output.
    renderer: str
    # The most that the agent takes from one file.
    max_bytes: int = 0
    max_lines: int = 0
    # How the name of a rule file ends.
    suffix: str = ""
    # The files that the agent always loads beside its rules.
    beside: tuple[str, ...] = ()

    @property
    def is_block(self) -> bool:
        """Whether it is a block in someone else's file, rather than files in a folder."""
        return self.renderer == "block"


AGENT_FORMATS = {
    "agents-md": Format("AGENTS.md", "block", 32 * 1024),
    "claude-md": Format("CLAUDE.md", "block", 40_000),
    "claude-rules": Format(".claude/rules", "rule_files", 40_000, suffix=".md", beside=("CLAUDE.md",)),
    "cursor": Format(".cursor/rules", "rule_files", 32 * 1024, 500, ".mdc", ("AGENTS.md", ".cursorrules")),
    "copilot": Format(
        ".github/instructions",
        "rule_files",
        4_000,
        1_000,
        ".instructions.md",
        (".github/copilot-instructions.md",),
    ),
}
FORMATS = {
    MEMORY: Format(".sibyl/memory", "projection"),
    OKF: Format(".sibyl/okf", "okf"),
    HTML: Format(".sibyl/site", "site"),
    **AGENT_FORMATS,
}


def reviewed_output(settings: Settings) -> str | None:
    """Name the projection whose notes a pull request shows: the main one, or else the first listed."""
    names = [name for name, options in settings.outputs.items() if options.get("format", MEMORY) == MEMORY]
    return FORMATS[MEMORY].place if FORMATS[MEMORY].place in names else next(iter(names), None)
