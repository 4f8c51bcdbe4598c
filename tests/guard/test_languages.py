"""Each sample marks the lines that must be found, with their kind. Every other line must stay silent."""

import re
from pathlib import Path

import pytest

from libhypo.capabilities.guard.scan import scan
from libhypo.git.checkout import open_checkout

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*.txt"))
KINDS = {"swallowed": "swallowed-exception", "default": "default-after-catch", "broad": "broad-exception"}


def read(sample):
    lines = [line.partition("  ⇐ ") for line in sample.read_text().split("\n")]
    expected = [(number, KINDS[kind]) for number, (_, _, kind) in enumerate(lines, 1) if kind]
    return "\n".join(code for code, _, _ in lines), expected


def found(p):
    result = scan(open_checkout(str(p.root), p.env), "HEAD")
    assert result.not_scanned == {}
    assert len({finding.key for finding in result.findings}) == len(result.findings)
    return [(finding.line, finding.kind) for finding in result.findings]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_new_sites_are_found_and_old_ones_are_not(p, sample):
    text, expected = read(sample)
    file = p.write(p.root / sample.stem, text)
    assert found(p) == expected
    p.write(file, "\ufeff" + text.replace("\n", "\r\n").replace("\\\r\n", "\\\n"))
    assert found(p) == expected

    p.commit({sample.stem: text})
    file.unlink()
    reindented = re.sub(r"(?m)^ +|^\t+", lambda indent: indent[0] * 2, text)
    p.write(p.root / "moved" / sample.stem, reindented.replace("\n", "\n\n", 1))
    assert found(p) == []
