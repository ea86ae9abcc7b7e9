import shutil

import pytest

ASK = {
    "bash": 'eval "$(memfs completion bash)"; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); '
    '_memfs; printf "%s\\n" "${{COMPREPLY[@]}}"',
    # compadd works only at a prompt, so this one stands in for its filtering.
    "zsh": "compdef() {{ :; }}; compadd() {{ shift; print -l -- ${{(M)@:#${{words[-1]}}*}}; }}; "
    'eval "$(memfs completion zsh)"; words=({line}); CURRENT=$#words; _memfs',
    "fish": "memfs completion fish | source; complete -C '{line}'",
}


@pytest.mark.parametrize("shell", ASK)
def test_commands_flags_and_values_complete(repo, shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    expected = {"memfs rem": "remember", "memfs task up": "update", "memfs task add x --pri": "--priority"}
    expected |= {
        "memfs export --no-hy": "--no-hydrate",
        "memfs correct x -a tomb": "tombstone",
        "memfs remember x --type dec": "decision",
        "memfs task list --status blo": "blocked",
        "memfs export agents --format cur": "cursor",
        "memfs list --scope pri": "private",
        "memfs setup gem": "gemini",
    }
    for line, word in expected.items():
        assert repo.execute(shell, "-c", ASK[shell].format(line=line)).stdout.split() == [word]
