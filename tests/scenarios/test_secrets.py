"""Secrets stay out of commits wherever a run gets them, and redaction never changes what a rerun does."""

import base64
import shlex

import pytest

from tests.project import FILES, ONCE, Project, python

SECRET = "madeup7Value91xyzQ4r8Tk2w5Lp0Zb3"


def history(p):
    return p.git("log", "--all", "-p")


@pytest.mark.parametrize(("path", "options"), [(".env", ["--link", ".env"]), ("../../backend/.env", [])])
def test_a_secret_in_an_env_file_of_the_main_checkout(p, path, options):
    p.commit({".gitignore": ".env\n"})
    p.write(p.root / path.removeprefix("../../"), f"PAYMENT_SECRET={SECRET}\n")
    p.open("--solo", ONCE, "--repro", f"echo refused for $(cut -d= -f2 {path}); exit 1", *options)
    assert "refused for [redacted:PAYMENT_SECRET]" in history(p) and SECRET not in history(p)


def test_a_deep_link_is_read_and_gives_a_rerun_its_secret(p):
    p.commit({".gitignore": ".env\n"})
    p.write(p.root / "a/b/c/d/.env", f"API_KEY={SECRET}\n")
    p.start(ONCE, "--link", "a/b/c/d/.env")
    p.hypo("set", "--repro", f"! grep {SECRET} a/b/c/d/.env", "-m", "it is the key")
    p.render()
    assert "grep [redacted:API_KEY]" in p.ledger.read_text() and SECRET not in p.ledger.read_text()
    p.hypo("round")
    assert p.runs("baseline")[-1]["outcome"] == "red"


def test_what_pytest_shortens_and_a_basic_header(p):
    test = (
        "import base64, os\ndef test_key():\n    key = os.environ['SERVICE_API_KEY']\n"
        "    print(base64.b64encode(b'app:' + key.encode()))\n    assert key == 'stub'\n"
    )
    p.commit({"test_key.py": test})
    p.open("--solo", ONCE, "--repro", "python -m pytest -q", env={"SERVICE_API_KEY": SECRET})
    text, encoded = history(p), base64.b64encode(f"app:{SECRET}".encode()).decode()
    assert "assert '[redacted:SERVICE_API_KEY]' == 'stub'" in text
    assert not [form for form in (SECRET, encoded) for at in range(len(form) - 7) if form[at : at + 8] in text]


@pytest.mark.parametrize("word", ["postgres", "inventory"])
def test_a_password_that_is_also_a_path_is_rerun_as_typed(tmp_path, word):
    p = Project(tmp_path, FILES | {f"{word}/schema.sql": "bad\n"})
    check = ["grep", "-q", "good", f"{word}/schema.sql"]
    p.env["DB_PASSWORD"] = word
    p.start("--solo", ONCE, repro=shlex.join(check))
    p.hypo("round", "H2", "--", *check)
    p.write(p.work / word / "schema.sql", "good\n")
    p.hypo("fix", "-m", "correct the schema", env={"DB_PASSWORD": "another7Value"})
    assert "[redacted" not in p.ledger.read_text()


def test_text_that_looks_like_a_mark_reaches_the_command(p):
    p.start(ONCE)
    same = "import sys; assert [word[1:] for word in sys.argv[1:]] == ['redacted:X]', '$HOME]']"
    assert p.json("probe", "--", *python(same), "[redacted:X]", "[$HOME]")["outcome"] == "green"
