"""In a Chinese topic, errors, notes and experiments are told in Chinese. What programs read stays English."""

import re
import sys

from tests.project import FIXED, UNMEASURED

CHECK = "! grep -qF '[1:]' shop.py"


def english_in(text):
    """Return the lines that have the small words of an English sentence."""
    return [line for line in text.splitlines() if re.search(r"\b(the|it|is|to|of|runs|error|hint|note)[ :]", line)]


def test_errors_are_chinese_and_their_json_is_not(p):
    p.open("--lang", "zh", env=UNMEASURED)
    refusal = p.hypo("verdict", "true", "-m", "x", "--json", code=3)
    assert re.match(
        r"错误：结论只能在诊断期间给出：total 正处于“就绪”阶段 \[[a-z-]+\]\n提示：git hypo ", refusal.stderr
    )
    assert '"a verdict ends a diagnosis: total is in ready"' in refusal.stdout
    early = p.hypo("exec", code=2).stderr  # before the verb has opened its topic
    assert early == "错误：没有给出命令\n提示：git hypo exec -- COMMAND\n"
    p.write(p.ledger, p.ledger.read_text().replace("totals are low", "totals are high"))
    assert "the event was changed" in p.hypo("status", code=4).stderr
    assert "no command is given" in p.hypo("exec", code=2).stderr


def test_start_speaks_its_language_before_there_is_a_topic(p):
    assert p.hypo("start", "a b", "--lang", "zh", code=2).stderr.startswith(
        "错误：'a b' 不能用作分支名和目录名\n提示："
    )
    started = p.hypo("start", "total", "--lang", "zh", "--symptom", "慢", "--copy", "data", "--json")
    assert "注意：主检出中没有可复制的 data\n" in started.stderr
    assert '"there is no data in the main checkout to copy"' in started.stdout


def test_experiments_are_told_in_chinese_and_recorded_so(p):
    good = p.commit({"shop.py": FIXED})
    p.commit({"shop.py": FIXED.replace("(prices)\n", "(prices[1:])\n")}, "speed up")
    p.open("--lang", "zh", "--solo", "--once", "--repro", CHECK, env=UNMEASURED)
    told = [p.hypo(*words).stdout for words in (["why"], ["bisect", "--good", good])]
    told.append(p.hypo("isolate", "hunks", "--base", good).stdout)
    told.append((unchanged := p.hypo("certify", cwd=p.work, code=1)).stdout + unchanged.stderr)
    assert "原因：故障源自提交 " in told[0] and "已找到：" in told[1] and "重现故障：" in told[2]
    assert "错误：未能证明：没有任何改动" in told[3]
    assert english_in("".join(told) + p.page("board.md").partition("<!--")[0]) == []
    assert p.runs("triage")[0]["experiment"]["conclusion"].startswith("已找到：故障源自提交 ")


def test_english_loads_no_catalogue(p):
    code = (
        "import sys, hypo.main; sys.argv = ['git-hypo', 'exec']; hypo.main.main();"
        "print([name for name in sys.modules if name.startswith(('libhypo.views.zh', 'libhypo.views.templates'))])"
    )
    done = p.run(sys.executable, "-c", code)
    assert (done.stdout, done.stderr.partition("\n")[0]) == ("[]\n", "error: no command is given")
