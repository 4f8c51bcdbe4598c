"""One test command that keeps failing."""

import pytest

from libhypo.integrations.hooks.shell_commands import testing_part as part_of


def attempts(p, one, count, command="pytest -q", **fields):
    advised = []
    for _ in range(count):
        p.write(p.root / "shop.py", (p.root / "shop.py").read_text() + "x = 1\n")
        advised.append(bool(one.ran(command, **fields)))
    return advised


@pytest.mark.parametrize("client", ["claude", "cursor"])
def test_it_advises_once_and_a_pass_starts_over(p, agent, client):
    one = agent(client).start()
    assert attempts(p, one, 4) == [False, False, True, False]
    one.ran("pytest   -q 2>&1", 0)
    assert attempts(p, one, 3) == [False, False, True]


def test_reruns_commits_notes_and_reports_are_no_code_changes(p, agent):
    one = agent()
    attempts(p, one, 2)
    p.commit({})
    assert not one.ran("pytest -q")
    for name in ("NOTES.md", "junit.xml", "__pycache__/a.pyc"):
        p.write(p.root / name, "new")
    assert not one.ran("pytest -q")
    p.commit({"shop.py": "y = 2\n"})
    assert "pytest -q" in one.ran("sed -i s/a/b/ shop.py && pytest -q")


def test_no_status_is_guessed_and_no_command_is_run(p, agent):
    assert not any(attempts(p, agent("codex"), 3))
    assert not any(attempts(p, agent(), 3, error="The user denied it"))
    assert not any(attempts(p, agent(), 3, is_interrupt=True))
    assert attempts(p, agent(), 3, "touch ran; pytest")[-1] and not (p.root / "ran").exists()


def test_each_subagent_has_its_own_streak(p, agent):
    assert attempts(p, agent(), 2) + attempts(p, agent(), 3, agent_id="a") == [False] * 4 + [True]


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("pytest  tests/*.py -k 'a  b' && echo $?", " pytest  tests/*.py -k 'a  b' && echo $?\n"),
        ("cd .\npytest -k '```\n  b'\n", "\n````\ncd .\npytest -k '```\n  b'\n````\n"),
        (f"echo {'x' * 3000} >log; pytest -q", " pytest -q\n"),
    ],
    ids=["one line", "several", "long"],
)
def test_the_command_is_shown_as_it_was_typed(p, agent, command, shown):
    attempts(p, one := agent(), 2, command)
    p.write(p.root / "shop.py", "")
    assert f"between:{shown}Stop" in one.ran(command)


def test_a_subagents_streak_follows_the_code_in_the_topics_worktree(p, agent):
    one, advised = agent().start(), []
    p.open()
    for number in range(3):
        p.write(p.work / "shop.py", f"x = {number}\n")
        advised.append(bool(one.ran(f"cd {p.work} && pytest", agent_id="a")))
    assert advised == [False, False, True]


RUNS = """pytest|.venv/bin/python -m pytest -x|python3 -m unittest|CI=1 timeout 60 npm run test:unit|npm t|go test ./...
uv run --with x pytest|cd a; cargo test|./gradlew :app:test|make -j4 check|npx jest|node --test|bash run_tests.sh
hatch run test|sh -c "cd a; pytest"|yarn jest|python tests/test_a.py|bundle exec rspec
mvn -q test|python manage.py test|pnpm vitest run"""
OTHERS = """cat pytest.ini|grep -r pytest .|echo 'a; pytest'|pip install pytest|npm install jest|test -f a|cargo check
git commit -m "fix pytest"|ls # ; pytest|git hypo probe -- pytest|cat tests/test_a.py|go build
python -m pip install tox"""


def test_what_counts_as_a_test_command():
    assert [command for command in RUNS.replace("\n", "|").split("|") if not part_of(command)] == []
    assert [command for command in OTHERS.replace("\n", "|").split("|") if part_of(command)] == []
    assert not part_of("cat > a <<'E'\npytest it's\nE")
    assert part_of("cat > a <<'E'\nit's\nE\ncd b && pytest  -q > log 2>&1") == "cd b; pytest -q"
