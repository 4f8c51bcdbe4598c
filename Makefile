# Each target sets up .venv first, unless VENV names an environment that has the project installed.
PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: test lint demo bench generated

test: $(VENV)/bin/git-hypo
	$(VENV)/bin/pytest -q -n auto

lint: $(VENV)/bin/git-hypo
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict

demo: $(VENV)/bin/git-hypo
	bash docs/demo.sh

bench: $(VENV)/bin/git-hypo
	$(VENV)/bin/python -m tests.bench $(BENCH)

generated: $(VENV)/bin/git-hypo
	$(VENV)/bin/python man/generate.py
	$(VENV)/bin/python -m tests.picture

.venv/bin/git-hypo: setup.cfg
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable '.[dev]'
	touch $@
