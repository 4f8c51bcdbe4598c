"""A fault is certain. What the audit cannot look up is "not checked", and --append leaves it alone."""

import json

import pytest

from libhypo.capabilities.trail.citations import cited_in
from libhypo.capabilities.trail.history import misplaced
from libhypo.capabilities.trail.table import parse
from tests.trail.trails import at, cells, problems, row, trail

FILES = {
    ".gitignore": "out/\n*.tmp.png\n",
    "docs/plan.md": "# Plan\n\n## Running costs\n",
    "docs/设计.md": "1\n",
    "shots/after-1.png": "1\n",
    "web/src/cart.py": "def total():\n    pass\n",
    "web/src/app/[id]/(shop)/page.tsx": "1\n",
    "web/index.ts": "1\n",
    "api/index.ts": "1\n2\n",
    "old.py": None,
    "long.py": "1\n",
}


def kinds(p, *rows, **run):
    """For each row, the kind of its fault, else "unchecked" or "resolves"."""
    p.write(run.get("cwd", p.root) / "decisions.tsv", trail(*rows))
    found = json.loads(p.hypo("--json", "trail", "audit", code=None, **run).stdout)
    told = {one["row"]: "unchecked" for one in found["unchecked"]}
    told |= {one["row"]: one["kind"] for one in found["problems"]}
    return [told.get(number, "resolves") for number in range(1, len(rows) + 1)]


def test_each_way_to_point(p):
    p.commit({"old.py": "1\n2\n3\n", "long.py": "1\n" * 9})
    head = p.commit(FILES)[:7]
    p.git("update-ref", "refs/remotes/origin/fix/cart", "HEAD")
    p.write(p.root / "out/report.html", "")
    expected = {
        "resolves": [
            *("docs/plan.md#running-costs", "web/src/cart.py:total", "docs/plan.md§Plan"),
            *(
                "shots/after-*.png",
                "web/**/*.tsx",
                "shots/after-?.png",
                "shots/after-1..7.png",
                "shots/after-<n>.png",
                "{web,api}/index.ts",
            ),
            *("cart.py:2", "src/cart.py", "report.html", "web/src/app/[id]/(shop)/page.tsx:1"),
            *("origin/fix/cart", "fix/cart", "main", "branch fix/cart"),
            f"long.py\uff0cdocs/plan.md\uff1bcommit {head}、cart.py\uff1a2。",
            *("见docs/plan.md第3行", "docs/设计.md\uff08已更新\uff09", f"提交{head}已合并"),
        ],
        "unchecked": [
            *("old.py", "old.py:3", "long.py:9", "index.ts:2", "web/cart.py", "docs/plan.md#benefits"),
            *("out/gone.log", "a.tmp.png", "out/first.log, second.log", "/no/such/place.txt", "~/notes/a.md"),
            *("fix/merged-long-ago", "branch gone", "example.org/guide/setup.html", "three.js renders it"),
            *("session 6746e979", "sha256 8a7e570", "upstream commit 3a9f1c2", "run 35461593211", "gone.py deleted"),
            *(
                "public/plan.md",
                "tool v1.2 a.md, b.md",
                "Zen Prefs.ts:4",
                "/tmp/wt/web/index.ts",
            ),
            *("test_total_of_none fails", "CartTotalTest", "acme plugin list", "gh api rulesets", "just e2e login"),
        ],
        "unresolved": [
            *("old.py:4", "long.py:10", "cart.py:3", "index.ts:3", "docs/gone.md#costs", "shots/before-*.png"),
            *("gone.py", "gone.py output", "as gone.py:4 has it", "the fix is docs/gone.md", "docs/{plan,gone}.md"),
            *("api/cart.py", "long.py\uff0cgone.py", "见docs/gone.md第3行", "提交3a9f1c2", f"{head} 3a9f1c2"),
            *("just test, gone.py", "api/gone.py", "logs/gone.txt", f"{p.root}/gone.py"),
        ],
        "temporary": ["scratchpad/notes.md", "/tmp/run.sh --fast"],
        "prose": ["just looked fine", "task done", "manual test", "the user said so", "看起来没问题", "-"],
    }
    cases = [(cell, kind) for kind, listed in expected.items() for cell in listed]
    found = kinds(p, *(row(cell) for cell, _ in cases))
    assert not [(cell, got) for (cell, kind), got in zip(cases, found, strict=True) if got != kind]
    p.hypo("trail", "audit", "--append", code=1)
    faulty = [f"row {number}" for number, kind in enumerate(found, 1) if kind not in ("resolves", "unchecked")]
    assert [one[4] for one in cells(p.root / "decisions.tsv")[len(cases) + 1 :]] == faulty


@pytest.mark.parametrize(
    "command",
    [
        *("just e2e login", "mise run test", "task lint", "nx run web:test", "turbo typecheck", "poe docs", "rake db"),
        *("pnpm e2e", "make -C web check", "pixi run bench", "./gradlew check", "bin/rails test", "just clean"),
        *("DATA_URL=file:///srv/data.db just e2e login", 'A="b c" mage all', "cd web && bun e2e"),
        "cargo test --target-dir /tmp/target",
    ],
)
def test_a_task_runners_command_cites_no_file(command):
    for cell in (command, f"{command}: 3 passed", f"`{command}`", f"运行 {command}\uff08通过\uff09"):
        cited = cited_in(cell)
        assert cited.commands == [command] and all(one.pointer.kind == "prose" for one in cited.citations)


def test_a_shallow_clone_cannot_tell_what_never_existed(p):
    old = p.commit({"old.py": "1\n"})
    p.commit({"old.py": None})
    p.git("clone", "-q", "--depth=1", f"file://{p.root}", clone := p.top / "shallow")
    assert kinds(p, row(f"commit {old}"), row("old.py"), row("fine"), cwd=clone) == ["unchecked", "unchecked", "prose"]


@pytest.mark.parametrize(("count", "kind"), [(9, "unresolved"), (10, "unchecked")])
def test_many_files_in_no_folder_of_the_project_may_lie_elsewhere(p, count, kind):
    p.commit({f"api/handler{number}.py": "" for number in range(20)})
    strays = [row(f"round{number}/report.md") for number in range(count)]
    assert kinds(p, *strays, row("api/gone.py")) == [*[kind] * count, "unresolved"]
    assert kinds(p, row("issue.rb"), row("otherlib/core.py"), row("core.py")) == [*["unchecked"] * 2, "unresolved"]


def test_a_row_that_lacks_a_cell(p):
    rows = [
        f"{at(1)}\tfix\tRetry\tshop.py\tpassed",
        f"{at(1)}\tfix\tRetry\tit drops\tshop.py",
        f"{at(1)}\tfix\tRetry\tshop.py",
        f"{at(1)}\tfix\tRetry\tgone.py\tpassed",
        f"{at(1)}\tfix\tEdit shop.py\tit drops\tpassed",
        "fix\tshop.py\tRetry\tpassed",
    ]
    assert kinds(p, *rows) == ["unchecked", "unchecked", "unchecked", "unresolved", "malformed", "bad-time"]
    assert "row 1: not checked: it lacks a cell" in p.hypo("trail", "audit", code=1).stdout


def test_a_date_alone_is_no_fault_unless_it_is_to_come(p):
    assert kinds(p, row(ts="2020-03-02"), row(ts="2999-01-01")) == ["unchecked", "future"]


@pytest.mark.parametrize(
    ("minutes", "expected"),
    [
        ((1, 1, 2), {}),
        ((1, 3, 2), {3: 2}),
        ((1, 50, 2, 3, 4), {2: 3}),
        ((5, 6, 1, 7), {3: 2}),
        ((3, 2, 1), {2: 1, 3: 1}),
    ],
)
def test_the_fewest_rows_are_out_of_order(minutes, expected):
    rows = list(parse(trail(*(row(ts=at(minute)) for minute in minutes)).encode(), "t"))
    assert {one.number: other.number for one, other in misplaced(rows).items()} == expected


def test_one_late_time_is_one_fault(p):
    p.write(p.root / "decisions.tsv", trail(*(row(ts=at(minute)) for minute in (1, 50, 2, 3))))
    assert problems(p) == {2: "out-of-order"}
    p.hypo("trail", "audit", "--append", code=1)
    assert problems(p) == {}
