"""A run is named by a prefix of its id that no other run has."""

from types import SimpleNamespace

import pytest

from libhypo.errors import UsageError
from libhypo.evidence.pointers import EventIndex, find_run

KINDS = {"abcd01": "run", "abcd02": "run", "beef01": "run", "beef02": "proof", "cafe01": "verdict"}
STATE = SimpleNamespace(events={key: SimpleNamespace(id=key, kind=kind) for key, kind in KINDS.items()})


def test_a_prefix_names_one_run():
    assert [find_run(STATE, name).id for name in ("abcd02", " BEEF ")] == ["abcd02", "beef01"]


@pytest.mark.parametrize("name", ["", "bee", "abcd0", "abcd03", "beef02", "cafe"])
def test_a_short_ambiguous_or_unknown_prefix_names_none(name):
    with pytest.raises(UsageError) as raised:
        find_run(STATE, name)
    assert (raised.value.code, raised.value.message) == ("no-run", f"{name!r} does not name one run")


def test_other_kinds_can_share_the_index():
    index = EventIndex(STATE.events.values(), ("run", "proof"))
    assert (index.find("beef"), index.find("beef02").kind) == (None, "proof")
