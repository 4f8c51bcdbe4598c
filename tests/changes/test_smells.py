"""What the text of a fix or a probe gives away, and what only looks like it."""

import pytest

from libhypo.changes.smells import Sign, reads_only_text, signs_in
from libhypo.git.checkout import open_checkout
from libhypo.git.objects import Change, Objects
from libhypo.topic.project import open_project
from tests.project import RED, Project, python

CHECK = """python -c 'from shop import total; assert total([1, 2]) == 3; assert find("alice", "name") == 19.99'
./shop --sku AB-1234 --strict; python -c "assert parse(\\"1 + x\\", 0, 1, 100, 4711)"
"""
# A file's name, its old text, its new text, and the kinds of sign.
FIXES = [
    ("a.py", "", "if prices == [1,2]: return 3", "literal literal"),
    ("a.py", "", "if tuple(prices) == (1, 2):", "literal"),
    ("a.go", "", "if slices.Equal(p, []int{1, 2}) {", "literal"),
    ("a.py", "", "if user == 'alice':", "literal"),
    ("a.java", "", 'if (sku.equals("AB-1234")) {', "literal"),
    ("a.rs", "", "fn f<'a>(x: &'a str) { g(\"1 + x\", 4711) }", "literal literal"),
    ("a.rs", "", "#[cfg(test)]\nmod tests {\n    dbg!(4711);", ""),
    ("a.js", "", "return 19.99;", "literal"),
    ("a.py", "PRICE = 19.99\nA = [1, 2]", "PRICE = 19.99\nA = [1, 2]\nb = 19.99, [1, 2]", ""),
    ("a.py", "", "x = f(1, 2)[0] * 100 + 3 + 47110 if key == 'name' else '', 'alice', 'total', [0, 1]", ""),
    ("a.py", "", "raise ValueError('AB-1234')", ""),
    ("a.py", "", "print(prices)", "debug-print"),
    ("a.py", "", "import pdb; pdb.set_trace()", "debug-print"),
    ("cli.py", "", "print(total)\nbreakpoint()\nprint('DEBUG', x)", "debug-print debug-print"),
    ("a.ts", "", "console.log(x);\ndebugger;", "debug-print debug-print"),
    ("a.go", "", "fmt.Println(x)", "debug-print"),
    ("a.rs", "", "let y = dbg!(x);", "debug-print"),
    ("a.c", "", 'printf("%d", x);\nfprintf(stderr, "no file");\nsprintf(b, "%d", x);', "debug-print"),
    ("A.java", "", "System.out.println(x);", "debug-print"),
    ("a.rb", "", "puts x\np = 1", "debug-print"),
    ("run", "#!/bin/sh", '#!/bin/sh\necho done\nprintf "%s" x\necho "DEBUG $x"', "debug-print"),
    ("a.py", "print(a)", "print(a + 1)", ""),
    ("a.py", "print(a)\nprint(b)", "print(a)\nprint(b)\nprint(c)", ""),
    ("a.py", "", "def print(x): page.print(x); print(x, file=out); s = 'print(x)'", ""),
    ("a.py", "time.sleep(1)", "time.sleep(2)", "sleep"),
    ("a.js", "", "await new Promise(r => setTimeout(r, 50));\nconst timer = setTimeout(abort, limit);", "sleep"),
    ("a.go", "", "time.Sleep(time.Second)", "sleep"),
    ("a.c", "", "usleep(500);", "sleep"),
    ("a.sh", "", "sleep 2 # wait", "sleep"),
    ("ci.yml", "", "startup_delay: 5\nname: retry the sleep", "sleep"),
    ("a.py", "RETRIES = 1", "RETRIES = 5", "retry"),
    ("a.py", "", "from tenacity import retry\n@retry\ndef f(): retrieve(entries)", "retry"),
    ("a.py", "load()", "for _ in range(3):\n    try:\n        load()", "retry"),
    ("a.sh", "", "for i in 1 2 3; do make && break; done", "retry"),
    ("a.js", "", "client({ maxRetries: 4 })", "retry"),
    ("a.json", "", '{"retries": 2,\n"reruns": 0, "sku": "AB-1234"}', "retry"),
    ("pytest.ini", "", "addopts = --reruns 3", "retry"),
    ("a.py", "def retry(): pass", "def retry(): pass\nif should_retry: go()", ""),
    ("a.py", "", '# print(x); sleep(1)\n"""\nretry 4711\nsleep(1)\n"""', ""),
    ("a.c", "", "/*\n sleep(1);\n*/ x = 1; // retry", ""),
    ("a.py", "# sleep(1)", "sleep(1)", "sleep"),
    ("a.py", "sleep(1)\na\nb\nc", "a\nb\nc\nif x:\n    sleep(1)  # why", ""),
    ("a.py", "sleep(1)\nprint(x)\n", "sleep(1)\r\nprint(x)\r\n", ""),
    ("a.py", "", "".join(f"sleep({n})\n" for n in range(5, 10)), "sleep sleep sleep"),
    *((name, "", "sleep(1)\nretries: 3", "") for name in ("README.md", "docs/a.py", "pnpm-lock.yaml", "a.csv", "NEWS")),
    ("a.py", "", "sleep(1)\n\0", ""),
    ("a.py", "", "sleep(1)\n" + "x\n" * 300_000, ""),
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    p = Project(tmp_path_factory.mktemp("smells"))
    p.commit({".gitignore": "*.log\n", "tool.sh": "grep -c sum shop.py\n", "src/a.js": ""})
    for name, text in {
        "run.log": "",
        "reads.sh": "#!/bin/sh\nset -e\nif grep -q '1:' shop.py; then exit 1; fi\n",
        "runs.sh": "grep -q sum shop.py && python shop.py\n",
        "loops.sh": "sh loops.sh\n",
        "test_reads.py": "from pathlib import Path\ndef test(): assert '1:' not in Path('shop.py').read_text()\n",
        "test_runs.py": "import shop\ndef test(): assert open('shop.py') and shop.total([1])\n",
    }.items():
        p.write(p.root / name, text)
    return p


@pytest.fixture
def signs(shop, in_process):
    objects = Objects(open_checkout(str(shop.root)).exact)

    def entry(text):
        return objects.store(text.encode()) if text else None

    return lambda *files: signs_in(objects, [Change(path, entry(old), entry(new)) for path, old, new in files], CHECK)


@pytest.mark.parametrize(("path", "old", "new", "kinds"), FIXES, ids=lambda text: ascii(text[:30]))
def test_signs(path, old, new, kinds, signs):
    assert [sign.kind for sign in signs((path, old, new))] == kinds.split()


def test_a_sign_has_its_new_line_and_a_short_text(signs):
    long = f"sleep({'x' * 200})"
    found = signs(("a.py", "a\r\nb\r\nc\r\nd\r\n", f"c\r\n  print(c)\r\nd\r\n{long}\r\nx = 4711"))
    assert found == [
        Sign("debug-print", "a.py", 2, "print(c)"),
        Sign("sleep", "a.py", 4, long[:120]),
        Sign("literal", "a.py", 5, "4711"),
    ]


def test_a_line_may_move_to_another_file(signs):
    assert signs(("new.py", "", "sleep(1)\n"), ("old.py", "sleep(1)\n", "")) == []


READS = [
    "! grep -n '\\[1:\\]' shop.py",
    "cat shop.py | sed -n 2p | awk '/1:/ { exit 1 }'",
    'test "$(grep -c sum shop.py)" -eq 2',
    "cd src && bash -c 'grep -q x *.js'",
    "rg -q 'prices 1'",
    "git grep -q sum",
    python("assert '[1:]' not in open('shop.py').read()"),
    python("import inspect, shop; assert '[1:]' not in inspect.getsource(shop.total)"),
    "python3 - <<'EOF'\nimport re\nassert re.search('x', open('shop.py').read())\nEOF",
    ["node", "-e", "process.exit(+/x/.test(require('fs').readFileSync('src/a.js')))"],
    "./reads.sh",
    "sh [$WORKTREE]/reads.sh",
    "python test_reads.py",
    "python -m pytest -q test_reads.py",
]
RUNS = [
    RED,
    "false",
    "python shop.py | grep -q 6",
    'test "$(python shop.py)" = 6',
    "grep -q sum shop.py && make",
    "cat shop.py | python",
    "grep -q ERROR run.log",
    "grep -r ERROR /var/log",
    "hatch run test shop.py",
    "awk 'BEGIN { system(\"make\") }' shop.py",
    python("exec(open('shop.py').read()); assert total([1])"),
    python("import shop; open('shop.py')"),
    python("import inspect, shop; inspect.getsource(shop); shop.total([])"),
    python("import subprocess; subprocess.run(open('shop.py').read())"),
    python("open('shop.py'"),
    ["node", "-e", "require('./src/a.js'); require('fs').readFileSync('src/a.js')"],
    "sh runs.sh",
    "sh loops.sh",
    "sh tool.sh",
    "sh absent.sh",
    "pytest",
    "pytest test_reads.py test_runs.py",
]


@pytest.mark.parametrize("command", READS + RUNS, ids=lambda command: ascii(command)[-50:])
def test_a_probe_that_only_reads(command, shop, in_process):
    with open_project(str(shop.root), {}) as project:
        assert reads_only_text(project, {"command": command}) == (command in READS)
