"""Projects on this machine."""

GROUP = "Start"
ABOUT = """\
A project is a folder with a .sibyl/ in it. Your private memory for each is
kept outside it.
"""
