"""Pages may be reworded: those of an older release verify untouched, and the next write makes them anew."""

import re
import shutil
from hashlib import sha256

import pytest

from libhypo.ledger import files
from libhypo.ledger.history import History
from libhypo.loop.verify import verify
from libhypo.views import pages
from libhypo.views.document import Para
from libhypo.views.labels import Labels
from libhypo.views.markdown import FRONT_MATTER, words
from tests.project import ROOT, call

ARCHIVE = ROOT / "tests/formats/v1/docs/hypo-driven-ps"
LOOP = "docs/hypo-driven-ps/2027-01-04-loop"
BOARD, LOG, VERDICT = "loop-board.md", "loop-log.md", "loop-verdicts/R02-H02.md"
STORY = "loop-story.md"
DIGESTS = {2: "9b82cf1d70cc75ae", 3: "d64ba967cba521e1", 4: "2fd45597c2ff13d4", 5: "6faaad2cc7428e88"}
STEP = "start loop --in-place"


@pytest.fixture
def p(p, in_process):
    """A repository with the topics of the first release."""
    shutil.copytree(ARCHIVE, p.root / "docs/hypo-driven-ps")
    p.commit({})
    p.folder = p.root / LOOP
    return p


@pytest.fixture
def reworded(monkeypatch):
    """Make this process a release that has reworded labels of each kind of page, in both languages."""
    labels = {"Hypothesis": "Claim under test", "Learning": "Lesson", "Note": "Remark", "说明": "备注"}
    translate = Labels.__call__

    def reword(self, text, /, **values):
        label = translate(self, text, **values)
        return labels.get(label, label)

    monkeypatch.setattr(Labels, "__call__", reword)
    monkeypatch.setattr(pages, "RETIRED_LABELS", (*pages.RETIRED_LABELS, *labels))


def rendered_pages():
    """(path of the stored page, its text as this release renders it), for every topic of the archive."""
    for ledger in sorted(ARCHIVE.glob("*/*-ledger.jsonl")):
        state = History(ledger.name, ledger.read_bytes()).state()
        for name, text in pages.pages(state, state.rounds):
            yield ledger.parent / name, text


def problems(p):
    return [(problem.kind, problem.file.removeprefix(LOOP + "/")) for problem in verify(str(p.root)).problems]


def unchecked(p):
    return re.findall(r"/2027-01-04-\w+/(\S+\.md)", " ".join(verify(str(p.root)).unchecked))


def saved_aside(p):
    return {file.name.partition(".edited-")[0]: file.read_text() for file in p.root.rglob("*.edited-*")}


def replace(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))


def test_the_wording_belongs_to_the_page_version():
    said = [words(pages.unstamped(text) or text) for _, text in rendered_pages()]
    assert sha256(repr(said).encode()).hexdigest()[:16] == DIGESTS.get(pages.PAGE_VERSION), (
        "The words of a page have changed. Raise PAGE_VERSION in libhypo/views/pages.py, add each label that a log or "
        "verdict has lost to RETIRED_LABELS there, and add the new digest to DIGESTS. Never change a released digest."
    )


def test_each_label_that_pages_have_lost_is_listed_as_retired():
    for stored, text in (page for page in rendered_pages() if page[0].exists()):  # the first release wrote no story
        old = stored.read_text()
        lost = sorted(set(words(old)) - set(words(text)))
        assert pages.is_intact(old) or pages.is_reworded(old, text), f"RETIRED_LABELS lacks some of {lost}"


@pytest.mark.parametrize(
    ("lang", "released"), [("en", "Approval stale, since a hook rewrote"), ("zh", "复核已失效，钩子改写了")]
)
def test_a_released_label_that_the_archive_lacks_is_listed_too(lang, released):
    assert pages.is_reworded(released, Labels(lang)("Approval stale, since this was not committed as reviewed"))


def test_older_pages_with_the_present_words_are_fully_checked(p):
    for stored, text in (page for page in rendered_pages() if page[0].exists()):
        text = text.replace(FRONT_MATTER, "---\norphan: true\n---\n\n")
        if body := pages.unstamped(text):
            text = f"{body}{pages._stamp(body, 1)}"
        p.write(p.root / "docs/hypo-driven-ps" / stored.relative_to(ARCHIVE), text)
    assert problems(p) == [] and unchecked(p) == []


def test_reworded_pages_verify_untouched(p, reworded):
    assert problems(p) == [] and p.dirt() == []
    assert {BOARD, LOG, VERDICT, "why-log.md"} <= set(unchecked(p))


def as_checked_out_and_formatted(text):
    return text.replace("**", "__").replace("\n- ", "\n* ").replace(" · ", "\n· ").replace("\n", "\r\n")


@pytest.mark.parametrize("change", [str, as_checked_out_and_formatted])
def test_the_next_step_makes_every_page_anew(p, reworded, change):
    for page in p.root.rglob("*.md"):
        p.write(page, change(page.read_text()))
    assert problems(p) == []
    for line in (STEP, "start plan --in-place", "start why --in-place"):
        assert call(p.root, line) == 0
    assert saved_aside(p) == {} and problems(p) == [] and unchecked(p) == []
    assert pages.page_version((p.folder / BOARD).read_text()) == pages.PAGE_VERSION
    assert "**Lesson**" in (p.folder / VERDICT).read_text() and pages.page_version((p.folder / LOG).read_text()) is None
    assert call(p.root, "commit -t loop") == 0 and not [line for line in p.dirt() if LOOP in line]


def test_an_older_archive_gets_a_story_and_is_folded_but_for_a_persons_choice(p):
    attributes = p.folder / ".gitattributes"
    p.write(attributes, attributes.read_text() + "*-log.md -linguist-generated\n")
    assert call(p.root, "render -t loop") == 0 and "the first price is skipped" in (p.folder / STORY).read_text()
    marks = p.git("check-attr", "linguist-generated", "--", BOARD, VERDICT, LOG, STORY, cwd=p.folder)
    assert [line.split()[-1] for line in marks.splitlines()] == ["set", "set", "unset", "unspecified"]
    (p.folder / STORY).unlink()
    assert problems(p) == [("stale-view", STORY)]


def test_older_pages_get_the_present_front_matter(p):
    assert call(p.root, STEP) == call(p.root, "render -t loop") == 0
    assert all(page.read_text().startswith(FRONT_MATTER) for page in p.folder.rglob("*.md")) and saved_aside(p) == {}


@pytest.mark.parametrize("name", [BOARD, LOG, VERDICT])
@pytest.mark.parametrize("addition", ["Ask Kim about the slice.", "failed"])
def test_words_that_a_person_added_to_an_older_page_are_kept(p, reworded, name, addition):
    replace(page := p.folder / name, "\n## ", f"\n{addition}\n\n## ")
    edited = page.read_text()
    assert call(p.root, STEP) == 0
    assert saved_aside(p) == {page.name: edited} and problems(p) == []


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (BOARD, "**ruled-out**", "**pending**"),
        (BOARD, " -->\n", " -->\nA note.\n"),
        (LOG, "an off-by-one slice", "bad luck"),
        (LOG, "**Learning**: the slice drops it", "**Learning**:"),
        (LOG, "empty carts fail", "empty carts failed"),
        (VERDICT, "a comment is no fix", "a fine fix"),
        (VERDICT, "the first price is skipped", "the last price is skipped"),
    ],
)
def test_tampering_with_an_older_page_is_caught(p, reworded, name, old, new):
    replace(p.folder / name, old, new)
    assert problems(p) == [("stale-view", name)]


@pytest.mark.parametrize("name", [LOG, VERDICT, "loop-probes/failed-fixes/R02-H02.patch"])
def test_a_missing_older_page_is_caught(p, reworded, name):
    (p.folder / name).unlink()
    assert problems(p) == [("stale-view", name)]


def test_an_older_board_that_lags_behind_the_ledger_is_caught(p, reworded):
    assert call(p.root, STEP) == call(p.root, "add -t loop 'tax is left out' --criterion 'no tax'") == 0
    assert call(p.root, "render -t loop") == 0
    p.git("checkout", "HEAD~", "--", p.folder / BOARD)
    assert problems(p) == [("stale-view", BOARD)]


def test_present_pages_are_compared_word_for_word(p):
    assert call(p.root, "render -t loop") == 0
    replace(p.folder / VERDICT, "**approved**", "**failed**")
    assert problems(p) == [("stale-view", VERDICT)]
    replace(p.folder / BOARD, f"Page format {pages.PAGE_VERSION}, ", "")
    assert ("stale-view", BOARD) in problems(p)


def test_pages_of_a_later_release_are_reported_as_newer(p, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(pages, "PAGE_VERSION", pages.PAGE_VERSION + 1)
        p.write(p.folder / BOARD, pages.stamped([Para("another board")]))
    p.write(p.folder / LOG, "another log\n")
    (problem,) = p.json("verify", code=1)["problems"]
    assert (problem["kind"], problem["file"], problem["hint"]) == ("newer", f"{LOOP}/{BOARD}", "upgrade git-hypo")
    p.hypo("render", "-t", "loop")
    assert problems(p) == [] and saved_aside(p) == {LOG: "another log\n"}


def test_a_conversion_that_was_cut_short_is_finished_by_the_next_write(p, reworded, monkeypatch):
    write = files.write

    def fail_at_a_verdict(root, path, content, durable=False):
        if path.endswith(VERDICT):
            raise OSError("the disk is full")
        write(root, path, content, durable)

    with monkeypatch.context() as full:
        full.setattr(files, "write", fail_at_a_verdict)
        assert call(p.root, "render -t loop") == 4
    assert problems(p) == []
    assert call(p.root, STEP) == 0
    assert saved_aside(p) == {} and problems(p) == [] and not [name for name in unchecked(p) if "loop" in name]


def test_a_merge_of_branches_in_two_versions(p, request, monkeypatch):
    p.git("branch", "upgraded")
    with monkeypatch.context() as older:
        older.setattr(pages, "PAGE_VERSION", 1)
        assert call(p.root, STEP + " --as=other") == call(p.root, "commit -t loop") == 0
    request.getfixturevalue("reworded")
    p.git("switch", "upgraded")
    assert call(p.root, STEP) == call(p.root, "commit -t loop") == 0
    p.git("switch", "main")
    assert pages.page_version((p.folder / BOARD).read_text()) == 1
    p.git("merge", "upgraded", code=1)
    assert call(p.root, "reconcile -t loop") == 0
    p.git("commit", "--no-edit")
    assert p.dirt() == [] and problems(p) == [] and not [name for name in unchecked(p) if "loop" in name]


def test_an_older_trace_report_is_replaced_without_a_copy(p, reworded):
    report = p.root / "docs/hypo-driven-ps/2027-01-04-why/why-trace.md"
    assert call(p.root, "trace report -t why") == 0
    assert pages.page_version(report.read_text()) == pages.PAGE_VERSION and saved_aside(p) == {}
