- id: memfs-verify
  name: memfs verify
  description: Check that the memory store and its export are intact.
  entry: memfs verify
  args: [--allow-stale]
  language: python
  # `memfs setup git` excludes .sibyl/ from every hook's list of files, so this one takes no list.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
