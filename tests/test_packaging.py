"""A wheel holds all that the commands need away from the checkout."""

import shutil
import sys
import sysconfig

from tests.project import ROOT


def test_a_wheel_gives_a_working_install(p):
    source, venv = p.top / "source", p.top / "venv"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "tests"))
    p.run(sys.executable, "-m", "venv", "--without-pip", venv)
    pip = (sys.executable, "-m", "pip", "--disable-pip-version-check")
    p.run(*pip, "wheel", "--no-index", "--no-deps", "--no-build-isolation", "-w", p.top, source)
    p.run(
        *pip,
        "--python",
        venv / "bin/python",
        "install",
        "--no-index",
        "--no-deps",
        "--no-compile",
        *p.top.glob("*.whl"),
    )
    shutil.rmtree(source)
    packages = next(venv.glob("lib/*/site-packages"))
    p.write(packages / "dependencies.pth", sysconfig.get_path("platlib"))  # the .pth files there are not followed
    p.env["PATH"] = f"{venv}/bin:{p.env['PATH']}"

    assert str(packages) in p.run("python", "-c", "import libhypo; print(libhypo.__file__)").stdout
    assert p.start("--autonomous", "--once").confirm().phase() == "repair"
    p.write(p.root / "a.py", "try:\n    f()\nexcept Exception:\n    pass\n")
    assert p.json("scan", "--base", "HEAD", code=1)["findings"][0]["path"] == "a.py"
    for part in ("man", "completion", "skill"):
        p.hypo("install", part)
    for top in (venv, p.top / "home/.local"):
        assert len(list(top.glob("share/man/man1/*"))) == len(list(ROOT.glob("man/*.1")))
        assert "__complete" in (top / "share/zsh/site-functions/_git-hypo").read_text()
    p.run(
        "diff", "-r", "-x", ".installed", ROOT / "libhypo/capabilities/agents/skill", p.root / ".claude/skills/git-hypo"
    )
    for package in ("hypo", "libhypo"):
        p.run("diff", "-rq", "-x", "__pycache__", ROOT / package, packages / package)
