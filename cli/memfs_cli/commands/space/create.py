WITHOUT = ("--scope-key",)
USAGE = """\
Name a filter over memory, to limit what an agent recalls. Only a person can.

Usage:
  memfs space create [options] [--scope=SCOPE]... [--type=TYPE]... [--tags=TAGS]... [--path=GLOB]... <name>

A memory is in the space if it fits each kind of filter that is given, by any one value.
A space limits recall, but does not stop an agent from reading files.

Options:
  --scope=SCOPE         These scopes, with commas between them; team:KEY for one mounted store.
  -k, --type=TYPE       These types.
  --tags=TAGS           These tags.
  --path=GLOB           Memories about this code. May be repeated.

Example:
  memfs space create frontend --scope project --path "web/**"
"""
