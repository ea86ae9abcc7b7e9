from memfs_cli.memory_lines import inspection_lines

GROUP = "Review"
USAGE = """\
Show a memory with its revisions, what it was made from, and who did what to it.

Usage:
  memfs inspect [options] <handle>

Example:
  memfs inspect use-pnpm
"""

show = inspection_lines
