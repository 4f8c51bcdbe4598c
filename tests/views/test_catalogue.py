"""One catalogue holds the Chinese of every package's labels."""

import ast
import re
from collections import Counter

from libhypo.capabilities.trace import lanes, ranking, tiers
from libhypo.capabilities.units import judgment, views
from libhypo.reports import timeline
from libhypo.views import findings, remarks, runs
from libhypo.views.zh import CHINESE
from tests.project import ROOT

# A call that takes a label, and the label's position.
TAKES_LABEL = {"tr": 0, "tr.field": 0, "section": 0, "ReportStatus": 1, "_missing": 1, "Why": 1, "_cite": 1, "Todo": 1}
TABLES = [
    tiers.TIERS,
    lanes.LANES,
    judgment.CAUSES,
    views.FLAGS,
    runs.ROLES,
    runs.CONTROLS,
    runs.REASONS,
    remarks.REMARKS,
    findings.EXCLUDED,
    timeline.FINDINGS,
    timeline.TURNS,
]
ENGLISH_ONLY = {"libhypo/capabilities/trace/brief.py"}  # briefs are for agents


def labels_in(file):
    for call in ast.walk(ast.parse(file.read_text())):
        if isinstance(call, ast.Call):
            name = re.sub(r"labels_of\(.*\)|(session|self)\._?tr", "tr", ast.unparse(call.func))
            label = call.args[TAKES_LABEL[name]] if name in TAKES_LABEL else None
            options = [label.body, label.orelse] if isinstance(label, ast.IfExp) else [label]
            yield from (option.value for option in options if isinstance(option, ast.Constant))


def test_every_label_is_in_the_catalogue():
    files = [file for file in ROOT.glob("*hypo/**/*.py") if str(file.relative_to(ROOT)) not in ENGLISH_ONLY]
    labels = {label for file in files for label in labels_in(file)}
    labels |= {*ranking.STRENGTHS, *(label for table in TABLES for label in table.values())}
    assert len(labels) > 250 and labels - CHINESE.keys() == {"{why}"}


def test_a_translation_keeps_its_fields():
    for english, chinese in CHINESE.items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", chinese))


def test_no_label_has_two_translations():
    files = ROOT.glob("libhypo/views/zh/[a-z]*.py")
    labels = Counter(key.value for file in files for key in ast.parse(file.read_text()).body[1].value.keys)
    assert [label for label, count in labels.items() if count > 1] == []
