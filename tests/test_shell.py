"""Command lines are read as the shell and the test runners read them."""

import random
import re
import shlex
import subprocess
import sys

import pytest

from libhypo import shell


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a 1&&b||c|d|&e;f&g\nh", "a,1 && b || c | d | e ; f & g ; h ;"),
        ("a >out 2>&1 b 2>>'my log' &>all >|c >&2 <in d2>x 10>y <<<'s t' 3<&0", "a,b,d2 ;"),
        ("a \\\n b\\\nc 'd;e' f#g # h; i\n\nj |\n k", "a,bc,d;e,f#g ; j | k ;"),
        ("(a $(b) `c`) <(d)", " ( a $( b )  ` c `  )  $( d )"),
        ("cat <<'E' >f && a\nit's; b\nE\nc <<-\\E\n\td\n\tE\ne", "cat && a ; c ; e ;"),
        ("a 'never closed; b", "a,never closed; b ;"),
    ],
)
def test_a_line_is_split_into_simple_commands(line, expected):
    assert " ".join(f"{','.join(one.words)} {one.operator}" for one in shell.split(line)) == expected


def random_word(rng):
    def text(letters):
        return "".join(rng.choices(letters, k=rng.randrange(4)))

    special = list(" \t;&|()<>#$`*\\\"'")
    pieces = (
        lambda: rng.choice(["a", "-x", "2", "a=b", "é", "a#b", "t/u.py"]),
        lambda: "\\" + rng.choice(special),
        lambda: "'" + text([*special[:-1], "\n", "a"]) + "'",
        lambda: '"' + text([*" ;&|()<>#'\na", '\\"', "\\\\", "\\$", "\\`", "\\a", "\\\n"]) + '"',
    )
    return rng.choice(["", "", "\\\n"]).join(rng.choice(pieces)() for _ in range(rng.randint(1, 3)))


def test_words_are_those_that_bash_passes(tmp_path):
    rng, lines = random.Random(1), []
    for _ in range(500):
        words = [random_word(rng) for _ in range(rng.randrange(5))]
        words.insert(rng.randint(0, len(words)), rng.choice(["", "2>err", "3> 'a b'", "2>&1", "</dev/null", "4>>x"]))
        lines.append(" ".join(["show", *words]) + rng.choice(["\n", ";", " && ", " # it's; a\n"]))
    script = "".join(lines) + "show"
    show = 'show() { for word; do printf "%s\\0" "$word"; done; printf "\\1"; }\n'
    printed = subprocess.run(["bash", "-c", show + script], cwd=tmp_path, capture_output=True, check=True).stdout
    expected = [call.split("\0")[:-1] for call in printed.decode().split("\1")[:-1]]
    assert [one.words[1:] for one in shell.split(script)] == expected


def test_what_shlex_quotes_comes_back_and_no_text_is_an_error():
    rng = random.Random(2)
    pieces = [*" \t\n;&|()<>#$`\\\"'=-aé2", "sh", "-c", "python", "-m", "env", "timeout", "pytest", "cd", "npm", "run"]
    for _ in range(2000):
        words = ["".join(rng.choices(pieces, k=rng.randrange(3))) for _ in range(rng.randint(1, 6))]
        assert [one.words for one in shell.split(shlex.join(words))] == [words]
        for _, command in shell.walk(" ".join(words)):
            shell.may_run_tests(command.words)


@pytest.mark.parametrize(
    ("line", "program"),
    [
        ("! A=1 env -u B C=2 nice -n 5 timeout -k 1 60s x -y", "x -y"),
        ("uv run --with p --no-sync .venv/bin/python3.12 -X dev -m coverage run -m x", "x"),
        ("npx --yes x a=b", "x a=b"),
        ("python -u x.py -m y", "python -u x.py -m y"),
        ("./time x", "./time x"),
        ("env", "env"),
    ],
)
def test_wrappers_are_skipped(line, program):
    assert shell.unwrap(line.split()) == tuple(program.split())


def test_a_walk_follows_cd_and_inner_lines():
    line = "cd a; (cd b; x); docker run i bash -o pipefail -ec 'cd c; y'; echo \"$(z) v\" '$(v)'; sh <<E\nw\nE"
    found = {one.words[0]: folder for folder, one in shell.walk(line) if one.words and len(one.words[0]) == 1}
    assert found == {"x": "./a/b", "y": "./a/c", "z": "./a", "w": "./a"}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pytest -xq a -c b c --tb=short d", ":a -c:b :c --tb:short :d"),
        ("pytest -xcb a -n4 c -qk d -oe=f", "-c:b :a -n:4 :c -k:d -o:e=f"),
        ("pytest --new a b -q c --new=d e -- f", "--new:a --new:b :c --new:e :f"),
        ("go test -v -vet off -count=1 a", "-vet:off -count:1 :a"),
        ("vitest run --config=a b", "--config:a :b"),
        ("node --import a --test b", "--import:a :b"),
    ],
)
def test_values_are_told_from_operands(line, expected):
    assert " ".join(map(":".join, shell.find_runner(line.split()).parse())) == expected


@pytest.mark.parametrize("runner", ["pytest", "unittest"])
def test_the_options_agree_with_the_runners_help(runner):
    text = subprocess.run([sys.executable, "-m", runner, "--help"], capture_output=True, text=True, check=True).stdout
    takes_value = {}
    for usage in re.findall(r"(?m)^  (-\S+(?: \S+)*)", text):
        has_value = re.search(r"=|[^,] [^-]", re.sub(r"(?<=\w) [A-Z][a-z].*", "", usage)) is not None
        takes_value |= dict.fromkeys(re.findall(r"(?:^|, )(-[\w-]+)", usage), has_value)
    options = shell.find_runner([runner]).options
    assert {takes_value[name] for name in options.flags & takes_value.keys()} == {False}
    assert {takes_value[name] for name in options.values & takes_value.keys()} == {True}


def test_it_imports_nothing_else_of_the_library():
    code = "import sys, libhypo.shell; print(*sorted(name for name in sys.modules if 'hypo.' in name))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["libhypo.shell"]
