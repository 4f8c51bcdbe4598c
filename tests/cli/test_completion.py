"""Completion: the answers, and the scripts with Tab pressed in real shells."""

import os
import pty
import select
import shutil
import subprocess

import pytest

BASH_COMPLETION = "/usr/share/bash-completion/bash_completion"
TYPED = {
    "git hypo verd": "git hypo verdict",
    "git hypo -t tot": "git hypo -t total",
    "git hypo-status --topic=tot": "git hypo-status --topic=total",
    "git -C . hypo-review appr": "git -C . hypo-review approve",
    "git-hypo show R": "git-hypo show R01",
    "git-hypo-log --topic=tot": "git-hypo-log --topic=total",
    "change-scope --base ma": "change-scope --base main",
    "git change-scope --pre": "git change-scope --pre-push",
    "git hypo proof note": "git hypo proof notes.txt",
}


def test_answers(p):
    def after(*line, **options):
        return p.hypo("__complete", *line, **options).stdout.split()

    p.start("--autonomous", repro=None).open(name="other")
    assert after("hypo", "--topic=total", "round", "") == after("hypo-set", "-t", "total", "H") == ["H1", "H2"]
    assert sorted(after("hypo", "-t", "")) == ["other", "total"]
    assert after("hypo", "install", "c") == ["claude", "codex", "cursor", "completion"]
    assert after("hypo", "probe", "--", "") == after("hypo", "round", "", cwd=p.top) == after("hypo", "no", "") == []
    p.git("branch", "m$(x)")
    assert after("change-scope", "--base", "m") == ["main"]


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_tab_in_a_real_shell(p, shell):
    if not shutil.which(shell) or (shell == "bash" and not os.path.exists(BASH_COMPLETION)):
        pytest.skip(f"{'bash-completion' if shell == 'bash' else shell} is not installed")
    p.start("--autonomous", repro=None).hypo("round")
    p.hypo("install", "completion")
    setup = {
        "bash": f". {BASH_COMPLETION}",
        "zsh": "bindkey -e; fpath=(~/.local/share/zsh/site-functions $fpath); autoload compinit; compinit -u",
    }
    # After each Tab, go to the line's start and make it an echo.
    keys = "".join(f"{typed}\t\x01echo >>../lines \n" for typed in TYPED)
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = ["bash", "--norc", "-i"] if shell == "bash" else ["zsh", "-fi"]
    with subprocess.Popen(command, cwd=p.root, env=p.env | {"TERM": "xterm"}, start_new_session=True, **streams) as run:
        os.write(ours, f"{setup[shell]}\n{keys}exit\n".encode())
        while run.poll() is None:
            if select.select([ours], [], [], 0.1)[0]:
                os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert (p.top / "lines").read_text().splitlines() == list(TYPED.values())
    p.hypo("install", "completion", "--remove")
    assert not [file for file in (p.top / "home/.local").rglob("*") if file.is_file()]
