"""Every message of the source has its Chinese, and a finished message finds it."""

import json
import re
import time
from collections import Counter

import pytest

from libhypo.views.labels import Labels
from libhypo.views.templates import FIELD
from libhypo.views.zh import CHINESE
from libhypo.views.zh.messages import AREAS
from libhypo.views.zh.messages.joints import JOINTS
from tests.views.source_messages import source_templates

CATALOGUE = {english: chinese for area in AREAS for english, chinese in area.items()}
PAIRS = [*CATALOGUE.items(), *JOINTS]
COMMAND = r"git hypo [a-z]+(?: (?:--?[a-z-]*|[A-Z]+\b|\{\}))*"
zh = Labels("zh").message


def forms(template):
    """Return the keys that may stand for a template. The end of a sentence is listed with a field for its start."""
    return {template, "{}" + template, "{} " + template, re.sub(r":\{\}$", ":", template)}


def test_every_message_has_a_translation():
    wanted, _ = source_templates()
    known = CATALOGUE.keys() | CHINESE.keys()
    lacking = [
        f'    {json.dumps(template, ensure_ascii=False)}: "",  # {" | ".join([path, *fields])}'
        for template, (path, fields) in wanted.items()
        if known.isdisjoint(forms(template))
    ]
    assert len(wanted) > 800
    if lacking:
        advice = "add these under libhypo/views/zh/messages/, or else to NO_MESSAGES in source_messages.py:"
        pytest.fail("\n".join([advice, *lacking]), pytrace=False)


def test_every_translation_has_its_message():
    wanted, others = source_templates()
    if stale := CATALOGUE.keys() - {form for template in (*wanted, *others) for form in forms(template)}:
        pytest.fail("\n".join(["the source no longer has these:", *sorted(stale)]), pytrace=False)


def test_no_message_has_two_translations():
    assert [english for english, count in Counter(key for area in AREAS for key in area).items() if count > 1] == []


def test_a_translation_keeps_its_fields_commands_and_options():
    for english, chinese in PAIRS:
        assert sorted(int(number) for number, _ in FIELD.findall(chinese)) == [*range(english.count("{}"))], english
        bare = FIELD.sub("{}", chinese)
        assert [part for part in re.findall(rf"{COMMAND}|--[a-z-]+", english) if part not in bare] == [], english
        if last := re.search(r": (git hypo [^,;(]*)$", english):
            assert bare.endswith(last[1]), english


def test_each_template_is_the_one_that_its_message_finds():
    for english, chinese in CATALOGUE.items():
        marks = {int(number): mark for number, mark in FIELD.findall(chinese)}
        values = ["timed out" if marks[number] == "T" else f"F{number}" for number in sorted(marks)]
        message = "".join(part + value for part, value in zip(english.split("{}"), [*values, ""], strict=True))
        expected = FIELD.sub(lambda field: "超时" if field[2] == "T" else f"F{field[1]}", chinese)
        assert zh(message).replace(" ", "") == expected.replace(" ", "")


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("no topic is named a; b: {0}, (c)", "没有名为 a; b: {0}, (c) 的课题"),
        ("there is no finding pending", "没有评审发现 pending"),
        ("the suite has regressed: a, b and 3 more", "测试套件出现回归：a、b 及另外 3 项"),
        ("not approved: the reproduction is not green", "未通过复核：复现命令没有变绿"),
        ("git hypo decide fix or git hypo decide defer", "git hypo decide fix 或 git hypo decide defer"),
        ("its metric is worse (1 → 2)", "指标变差（1 → 2）"),
        ("does it fail without the usual settings?", "去掉常见设置后是否仍会失败？"),
        ("does it fail without TZ?", "去掉 TZ 后是否仍会失败？"),
        ("a03e6cb speed up; undoing it cures the bad end", "a03e6cb speed up；撤销它之后，坏端恢复正常"),
        ("a/b.md: it is missing", "a/b.md：它不存在"),
        (
            "with it, 3 of 4 runs failed; without it, 0 of 5; undoing the commit cures HEAD",
            "有它时，4 次运行中 3 次失败；没有它时，5 次中 0 次失败；撤销该提交后 HEAD 恢复正常",
        ),
        ("remove it\nnobody wrote these tests\nshorten it", "请将其删除\nnobody wrote these tests\n请缩短它"),
        ("git commit failed:\nlint: failed\nremove it", "git commit 失败：\nlint: failed\nremove it"),
        ("the report lacks:\n- evidence sought against H2", "报告尚缺：\n- 查找 H2 的反据"),
    ],
)
def test_a_message_is_translated_and_its_fields_are_not(english, chinese):
    assert (zh(english), Labels().message(english)) == (chinese, english)


@pytest.mark.parametrize("piece", ["; ", ": ", " is ", "not approved: ", "it failed; a: b (c) and 1 more"])
def test_a_long_text_takes_little_time(piece):
    text, began = piece * (200_000 // len(piece)), time.process_time()
    assert zh(f"there is no finding {text}x").startswith("没有评审发现 ")
    assert time.process_time() - began < 2
