"""Measure branch coverage for `make coverage`: as a plugin in pytest, and through measuring.pth in each command.

No environment variable switches it on, so a scrubbed environment is measured too, and the users' commands that
git-hypo runs inherit nothing and never load coverage.py.
"""

import os

import coverage

ROOT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
PACKAGES = [os.path.join(ROOT, name) for name in ("hypo", "libhypo")]


def _started(**options):
    """Start measuring. The data is saved when the process exits."""
    data = os.path.join(ROOT, ".tools/coverage/data/coverage")
    measurement = coverage.Coverage(data, auto_data=True, config_file=os.path.join(ROOT, "setup.cfg"), **options)
    measurement.start()
    return measurement


def pytest_unconfigure():
    """Save now, since pytest-xdist may end a worker before it exits."""
    _measurement.stop()
    _measurement.save()


# `source` also counts modules that nothing imports. Listing them takes time, so the commands leave it to pytest.
_measurement = _started(include=[f"{p}/*" for p in PACKAGES]) if __name__ == "__main__" else _started(source=PACKAGES)
