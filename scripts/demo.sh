#!/bin/sh
# What memfs does, in four scenes, on a copy of the sample project with a scratch home.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/../fixtures/parcel-tracker" "$scratch/"
cd "$scratch/parcel-tracker"
export MEMFS_HOME="$scratch/home" MEMFS_ACTOR=human:ana GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Ana GIT_AUTHOR_EMAIL=ana@example.com GIT_COMMITTER_NAME=Ana GIT_COMMITTER_EMAIL=ana@example.com
# The failure in the last scene is staged, and must not annotate a real workflow.
unset GITHUB_ACTIONS

bold='' cyan='' plain='' pause=0
if [ -t 1 ]; then
    pause=3
    [ -n "${NO_COLOR:-}" ] || { bold=$(printf '\033[1m') cyan=$(printf '\033[36m') plain=$(printf '\033[0m'); }
fi

scene() { sleep "$pause"; printf '\n%s%s%s\n' "$bold" "$1" "$plain"; }
say() { printf '\n'; printf '%s\n' "$@"; }
# wrap PREFIX: fold long lines, keeping their indent, and put the prefix before each.
wrap() {
    python3 -c '
import sys, textwrap
for line in sys.stdin:
    lead = sys.argv[1] + line[: len(line) - len(line.lstrip(" >"))]
    print(textwrap.fill(sys.argv[1] + line, 100, subsequent_indent=lead, break_on_hyphens=False) or lead.rstrip())
' "$1"
}
commit() { git add -A && git commit -qm "$1"; }
edit() { sed "$2" "$1" > "$scratch/edited" && cat "$scratch/edited" > "$1"; }

# run STATUS COMMAND...: show a command and its output, less any closing tips. Stop unless it exits with STATUS.
run() {
    expected=$1 status=0
    shift
    printf '\n    %s$ %s%s\n' "$cyan" "$*" "$plain"
    "$@" > "$scratch/output" 2>&1 || status=$?
    awk '/^(Next|hint):/ { exit } NF' "$scratch/output" | wrap '    '
    [ "$status" = "$expected" ] || { echo "That should have exited with $expected." >&2; exit 1; }
}

# Send an event to the hook as Claude Code does, and show what the model would be given.
hook() {
    printf '{"session_id": "demo", "cwd": "%s", %s}' "$PWD" "$1" | memfs agent-hook recall > "$scratch/answer"
    printf '\n'
    if [ -s "$scratch/answer" ]; then
        python3 -c 'import json, sys; print(json.load(sys.stdin)["hookSpecificOutput"]["additionalContext"])' \
            < "$scratch/answer" | wrap '    | '
    else
        echo '    (nothing)'
    fi
}

git init -q -b main
commit "Add the sample project"

printf '%s1. Adopt the notes that you already have%s\n' "$bold" "$plain"
say "This parcel tracker has decision records and notes in docs/, which its agents never read."
run 0 memfs init --import docs
memfs setup claude > /dev/null
commit "Add project memory"
say "One more command, \`memfs setup claude\`, connects the agent."

scene "2. The agent is given the right one"
say 'Ana asks her agent: "Why do some tracking numbers match two parcels?"' "Before the model starts, memfs gives it this:"
hook '"hook_event_name": "UserPromptSubmit", "prompt": "Why do some tracking numbers match two parcels?"'
say 'Then she says: "Run the tests and commit." No memory bears on that, so the model gets:'
hook '"hook_event_name": "UserPromptSubmit", "prompt": "Run the tests and commit."'

scene "3. A change to the code makes the note false"
git switch -qc slow-freight
edit src/scans.py 's/MATCH_DAYS = 90/MATCH_DAYS = 180/'
commit "Match scans of slow freight"
say "Months later, on a branch, someone raises MATCH_DAYS from 90 to 180 and forgets the note." \
    "Whoever finds the note is now warned:"
run 0 memfs search reissue

scene "4. CI catches it"
say "The check on the pull request fails, and names the line."
run 1 memfs verify --allow-stale --base main --fail-on-drift
edit docs/notes/tracking-numbers.md 's/120 days, so `MATCH_DAYS` is 90/a year, so `MATCH_DAYS` is 180/'
commit "Carriers now wait a year"
say "It turns out that the carriers now wait a year. The author edits the note, and the check passes."
run 0 memfs verify --allow-stale --base main --fail-on-drift
git switch -q main
git merge -q slow-freight
memfs export > /dev/null
commit "Export project memory"
say "After the merge, CI runs \`memfs export\`. Every agent now has the new fact, with no warning."
run 0 memfs search reissue
run 0 memfs verify

scene "To do this yourself, follow docs/tutorial.md."
