"""Team and organisation stores."""

GROUP = "Share"
ABOUT = """\
A mounted store is a git repository of memory that a team or an organisation
shares among all its projects.
"""
