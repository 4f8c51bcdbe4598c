"""Terminals, pipes, JSON, and text from files."""

import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest
from rich.cells import cell_len

from hypo.verbs import VERBS


def on_terminal(p, *args, **variables):
    ours, theirs = pty.openpty()
    environment = p.env | {"TERM": "xterm", "COLUMNS": "100"} | variables
    with subprocess.Popen(["git-hypo", *args], cwd=p.root, env=environment, stdout=theirs):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_a_terminal_gets_colour_and_aligned_wide_characters(p):
    p.open("--lang=zh").hypo("add", "首个价格被跳过", "--unmeasurable")
    p.hypo("add", "[red]plain[/red] :smile:", "--probe=true")
    assert re.search(r"\x1b\[[\d;]*36m", on_terminal(p, "status"))
    shown = on_terminal(p, "status", NO_COLOR="1")
    assert not re.search(r"\x1b\[[\d;]*3\dm", shown) and "[red]plain[/red] :smile:" in shown
    rows = [row for row in re.sub(r"\x1b\[[\d;]*m", "", shown).splitlines() if row.startswith("H")]
    assert len(rows) == 2 and len({cell_len(row.partition("中")[0]) for row in rows}) == 1


def test_a_long_run_shows_progress(p):
    assert re.search(r"\d of at most 8 runs", on_terminal(p.open(), "probe", "--repeat=8", "--", "sleep", "0.4"))


@pytest.mark.parametrize("words", ["status", "board", "add claim --probe=true", "probe -- true"])
def test_a_pipe_loads_no_heavy_library(p, words):
    imported = p.open().hypo(*words.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "libhypo.topic" in imported and not re.search(r"\b(rich|pygit2|tomli_w)\b", imported)


def test_help_fits_a_screen_and_a_typo_gets_a_suggestion(p):
    overview = p.hypo("-h").stdout
    assert len(overview.splitlines()) <= 24 and max(map(len, overview.splitlines())) <= 80
    assert VERBS.keys() <= set(overview.split())
    assert "git hypo verdict" in p.hypo("verdcit", code=2).stderr


@pytest.mark.parametrize("verb", sorted(VERBS.keys() - {"hook"}))
def test_every_verb_fails_alike(p, verb):
    assert p.run(f"git-hypo-{verb}", "-h").stdout.startswith(f"usage: git hypo {verb} ")
    failure = p.json(verb, "--no-such-option", code=2)
    assert list(failure) == ["formatVersion", "error"] and list(failure["error"]) == ["code", "message", "hint"]


def test_a_misplaced_option_is_named_as_typed(p):
    p.start(repro=None)
    assert "--non-goal belongs to the topic" in p.hypo("set", "H1", "--non-goal=speed", "-m", "why", code=2).stderr


@pytest.mark.parametrize(("operation", "finish"), [("am", "git am --continue"), ("bisect", "git commit")])
def test_reconcile_names_a_real_command_to_finish_with(p, operation, finish):
    p.open("--in-place")
    shared = p.ledger.read_text()
    p.hypo("add", "theirs", "--probe=true")
    p.as_in_a_clone()
    theirs = p.ledger.read_text().removeprefix(shared)
    p.write(p.ledger, shared)
    p.hypo("add", "ours", "--probe=true")
    p.write(p.ledger, shared + theirs)
    if operation == "am":
        p.git("am", stdin=p.git("format-patch", "-1", "--stdout"), code=None)  # it is applied already, so am stops
    else:
        p.git("bisect", "start")
    assert f"finish with: {finish}\n" in p.hypo("reconcile").stdout


def test_text_from_a_file_as_windows_saves_it(p):
    p.open()
    p.hypo("decide", "autonomous", "-F", p.write(p.top / "why", "\ufeffone \r\n\r\ntwo\r\n"))
    p.hypo("decide", "supervised", "-F", "-", stdin="one\n\ntwo")
    assert [event["data"]["message"] for event in p.events("decide")] == ["one\n\ntwo"] * 2
    for content, why in (("one".encode("utf-16"), "bad-text"), ("x" * 300_000, "text-too-long")):
        assert p.error("decide", "autonomous", "-F", p.write(p.top / "why", content), code=2) == why
