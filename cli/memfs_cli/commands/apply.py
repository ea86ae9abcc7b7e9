from memfs_cli.receipts import decision_lines

GROUP = "Review"
USAGE = """\
Carry out proposals that have been approved.

Usage:
  memfs apply [options] [<proposal>...]

Options:
  --import=ID           Every open proposal of this import.

Example:
  memfs apply prop_7f3k9q2m4x8c
"""

show = decision_lines
