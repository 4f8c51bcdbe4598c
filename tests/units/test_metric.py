"""Old value against new. HYPO_TEST_TRIALS=20000 pytest -s prints the rates that docs/units.md gives."""

import os
import random

import pytest

from libhypo.stats import shift

TRIALS = int(os.environ.get("HYPO_TEST_TRIALS", 2000))
NOISE = {
    "normal": lambda rng, batch, run: rng.gauss(0, 1),
    "long-tailed": lambda rng, batch, run: rng.lognormvariate(0, 0.7),
    "coarse": lambda rng, batch, run: round(rng.gauss(0, 1)),
    "steady drift": lambda rng, batch, run: rng.gauss(0, 1) - run / 2,
    "uneven batches": lambda rng, batch, run: rng.gauss(0, 1) + batch,
}


def rate(noise, gain):
    """How often the new code is found better. Batches run old, new, new, old."""
    rng, found = random.Random(f"{noise}{gain}"), 0
    for _ in range(TRIALS):
        batches = []
        for place, is_new in enumerate((0, 1, 1, 0)):
            offset = rng.gauss(0, 1)
            batches.append([100 - gain * is_new + NOISE[noise](rng, offset, 5 * place + run) for run in range(5)])
        found += shift(batches[::3], batches[1:3]).direction < 0
    print(f"{noise}, gain {gain}: {found / TRIALS:.2%}")
    return found / TRIALS


@pytest.mark.parametrize("noise", NOISE)
def test_noise_is_seldom_a_gain_and_a_real_gain_is_found(noise):
    assert rate(noise, 0) <= (0.04 if noise == "uneven batches" else 0.003)
    rate(noise, 3)
    assert rate(noise, 20 if noise == "steady drift" else 10) >= 0.99


def bench(m, *options):
    """The value is what cost.txt says, plus 0 to 9."""
    m.commit({"cost.txt": "100\n", "bench.sh": "echo took $(( $(cat cost.txt) + HYPO_RUN * 7 % 10 )) ms\n"})
    return m.begin().json("unit", "add", "tune", "--check", "sh bench.sh", "--metric", r"took (\d+)", *options)


@pytest.mark.parametrize(
    ("cost", "options", "expected"),
    [
        (50, [], ("VERIFIED", "better")),
        (98, [], ("INCONCLUSIVE", "within-noise")),
        (150, [], ("NOT VERIFIED", "worse")),
        (150, ["--better", "higher"], ("VERIFIED", "better")),
        (80, ["--above", "60"], ("NOT VERIFIED", "misses-limit")),
        (102, ["--above", "120", "--guard"], ("VERIFIED", "stayed-green")),
    ],
)
def test_a_try_compares(m, cost, options, expected):
    assert bench(m, *options)["unit"]["before"]["median"] == "105"
    m.edit(cost=f"{cost}\n")
    assert m.attempt(code=int(expected[0] != "VERIFIED")) == expected
    assert m.text("cost") == ("100\n" if expected[0] == "NOT VERIFIED" else f"{cost}\n")
    m.verify()


def test_the_old_value_is_that_of_the_last_kept_unit(m):
    bench(m)
    m.hypo("unit", "add", "tune more", "--check", "sh bench.sh", "--metric", r"took (\d+)")
    m.edit(cost="50\n")
    assert m.json("unit", "try")["metric"] == {"old": 55 + 50, "new": 55}
    assert "105 → 55" in m.rows()[0][3]
    m.edit(notes="no gain\n")
    assert m.attempt(code=1) == ("INCONCLUSIVE", "within-noise")
