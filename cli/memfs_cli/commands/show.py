from memfs_cli.memory_lines import memory_lines

GROUP = "Read"
USAGE = """\
Show one memory.

Usage:
  memfs show [options] <handle>

Name it by its id, the start of its id, its title, the title in lower case with hyphens,
or the path of its note.

Example:
  memfs show use-pnpm
"""

show = memory_lines
