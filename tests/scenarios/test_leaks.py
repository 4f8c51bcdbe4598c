"""Output is committed, so it is redacted and bounded."""

import hashlib

from tests.project import ONCE, python

TOKEN = "ghp_" + "a1B2" * 9


def all_text(p):
    files = "".join(path.read_text() for path in p.render().rglob("*") if path.is_file())
    return files + p.git("log", "-p", cwd=p.work)


def test_secrets_stay_out_and_reruns_take_them_from_the_environment(p):
    p.env["DEPLOY_TOKEN"] = "correct-horse"
    p.start("--autonomous", ONCE, "--env", "DB_PASSWORD=battery-staple", repro='echo "$DB_PASSWORD"; exit 1')
    p.hypo("round")
    assert "export DB_PASSWORD" in p.hypo("probe", "--", "true", code=4).stderr
    p.env["DB_PASSWORD"] = "battery-staple"
    script = 'echo "$1 $HOME/x $(cat ../../../leak)"; test "$1" = "$DEPLOY_TOKEN"'
    p.write(p.top / "leak", f"{TOKEN} postgres://app:hunter2pass@db/x AKIA{'A' * 16}")
    p.hypo("probe", "--", "sh", "-c", script, "-", "correct-horse")
    p.hypo("verdict", "false", "-m", f"it works with {TOKEN}")
    p.review()
    text = all_text(p)
    for secret in ("correct-horse", "battery-staple", TOKEN, "hunter2pass", "AKIAAAAA", p.env["HOME"]):
        assert secret not in text
    assert "postgres://app:[redacted]@db/x" in text


def test_large_output_keeps_its_ends_and_expect_sees_all(p):
    p.start(ONCE)
    output = "first\n" + "x\n" * 2_000_000 + "NEEDLE\n" + "y\n" * 2_000_000 + "last\n"
    code = r"print('first\n' + 'x\n' * 2_000_000 + 'NEEDLE\n' + 'y\n' * 2_000_000 + 'last'); exit(3)"
    assert p.json("probe", "--expect", "^NEEDLE$", "--", *python(code))["outcome"] == "red"
    (run,) = p.runs("triage")
    assert (run["bytes"], run["sha256"]) == (len(output), hashlib.sha256(output.encode()).hexdigest())
    kept = (p.render() / run["output"]["path"]).read_text()
    assert kept.startswith("first\n") and kept.endswith("last\n") and len(kept) < 70_000
