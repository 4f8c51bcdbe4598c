"""In a Chinese topic the user is shown no English, apart from commands, paths and names that programs read."""

import re

import pytest

from tests.project import FIXED, call

CHECK = "grep -qF 'sum(prices)' shop.py"
NOT_PROSE = (
    r"(?ms)^```.*?^```|`[^`\n]*`|\]\([^)]*\)|<!--.*?-->|^  \| [^\n]*|(git|cd|grep|test) [^\n（]*|hypo-driven-ps\S*"
    r"|\S*[/.]\w\S*|\[[a-z-]+\]|\b[0-9a-f]{7,}\b|--[a-z]+|\d+ ms|\b(true|main|PASS|FAIL|INCOMPLETE|BLOCKED|TODO|UTC)\b"
    r"|^(STATUS|SUMMARY|TARGET|FINDINGS|LIMITATIONS|RULE): ?|\.tsv:\d+: "
)
HAN = "[\u4e00-\u9fff]"


@pytest.fixture
def say(p, in_process, capfd):
    def run(*lines):
        """Run commands, and check all that they print."""
        said = ""
        for line in lines:
            assert call(p.root, line) in (0, 1, 3), line
            said += "".join(capfd.readouterr())
        prose = re.sub(NOT_PROSE, "~", said)
        assert re.findall(rf".*(?:[A-Za-z]{{2}}|{HAN}[,;:()]|[,;:] {HAN}|\({HAN}).*", prose) == []
        return said

    p.git("config", "user.name", "甲")
    return run


def test_gates_steps_reviews_and_reports(p, say):
    say(
        f"start 金额 --in-place --lang zh --once --symptom 偏低 --success 正确 --suite true -- {CHECK}",
        "add 少了一项 --criterion 首项被跳过",
        "round",
        "round",
    )
    assert "可能性中，验证难度中" in say("brief user", "status", "tell reviewer -m 仔细看")
    say("decide go", f"probe -- {CHECK}", "verdict true -m 看到了", "review rework --as 乙 -m 再看", "brief user")
    say("verdict true -m 看到了", "review approve -m 自己", "review approve --as 乙 -m 同意")
    say("cost --signal interface -m 改接口", "brief", "fix -m 改了", "decide defer -m 以后")
    assert "编排者的建议" in say("rank -m 没有了 --recommend 现在修", "brief", "round", "report", "decide fix H1")
    p.write(p.root / "shop.py", FIXED)
    say("fix -m 全部相加", "finding P3 shop.py:2 --class 风险 -m 行为变了 --as 乙", "report --review")
    say("review approve --as 乙 -m 可以", "close -m 完成", "report --postmortem", "log", "show R1", "list")


def test_traces_use_the_agreed_terms(p, say):
    say("start 疑问 --in-place --lang zh --symptom 偏低")
    say(*(f"add 解释 --lane {lane} --predicts 迹象" for lane in ("代码", "配置", "测量")))
    said = say("evidence --for H1 --against H2,H3 --tier 2 --source notes.txt -m 看到了", "trace", "trace report")
    say(*(f"trace searched {side} -m 全部" for side in ("H1 against", "H2 for", "H3 for")))
    say(*(f"trace lens {lens} -m 发现" for lens in ("systems", "premortem", "science")))
    say("trace rebuttal -m 也可能", "trace answer --cite E1 -m 不是", "trace report --draft", "trace report")
    assert all(term in said for term in ("正据", "反据", "判别探针", "镜头"))
    assert "**根本原因**：解释" in say("close --explained -m 查明了", "report")


def test_unit_results(p, say):
    say(
        "start 计划 --in-place --lang zh --once --symptom 迁移 --success 迁完",
        "unit add 建文件 --check 'test -f a.txt'",
    )
    say("brief", "unit try", "decide go")
    for name, result in (("b.txt", "U1 未通过验证"), ("a.txt", "U1 已验证")):
        p.write(p.root / name, "")
        assert result in say("unit try")
    say("unit list")


def test_trails_and_the_driver(p, say):
    say("start 记录 --in-place --lang zh --autonomous --symptom 偏低 --success 正确")
    say("trail add 检查 保留 够用 gone.py:3 保留", "trail add 检查 保留 够用 '' 保留")
    assert "无法定位 gone.py:3：工作树及其历史中都没有这个文件" in say("trail audit")
    p.git("config", "hypo.orchestrator", "git hypo close --abandon -m 算了 >/dev/null; echo 已结束")
    assert "编排者：就绪" in say("round --agents")
