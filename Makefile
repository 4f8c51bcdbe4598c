# Targets set up .venv first, unless VENV names an environment that has the project installed.
PYTHON ?= python3
VENV ?= .venv
MEASURED := .tools/coverage
CLIENTS := .tools/clients
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: test test-clients coverage lint demo bench generated

test: $(VENV)/bin/git-hypo
	$(VENV)/bin/pytest -q -n auto $(PYTEST_OPTIONS)

# Claude Code and Codex against a scripted model, in a network namespace that has only loopback.
test-clients: $(VENV)/bin/git-hypo $(CLIENTS)/installed
	$(VENV)/bin/python -m tests.clients.isolation -q -n auto $(PYTEST_OPTIONS) tests/clients

# In an environment of its own, where the commands measure themselves: see tests/measuring.py.
coverage: $(MEASURED)/bin/git-hypo
	rm -rf $(MEASURED)/data
	$(MAKE) --no-print-directory test VENV=$(MEASURED) PYTEST_OPTIONS="-p tests.measuring $(PYTEST_OPTIONS)"
	$(MEASURED)/bin/coverage combine --quiet
	$(MEASURED)/bin/coverage report

lint: $(VENV)/bin/git-hypo
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict

demo: $(VENV)/bin/git-hypo
	bash docs/demo.sh

# picire needs an old setuptools. In a plain install: an editable one slows the interpreter's own start, and so flatters every ratio.
bench:
	$(PYTHON) -m venv .tools/bench
	.tools/bench/bin/pip install --quiet '.[scan]' git_bayesect picire 'setuptools<80' detect-test-pollution
	.tools/bench/bin/python -m tests.bench $(BENCH)

generated: $(VENV)/bin/git-hypo
	$(VENV)/bin/python man/generate.py
	$(VENV)/bin/python -m tests.picture

.venv/bin/git-hypo: setup.cfg
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable '.[dev]'
	touch $@

# With no install script, nothing of a client runs outside the namespace.
$(CLIENTS)/installed: tests/clients/package.json
	mkdir -p $(CLIENTS)
	cp $< $(CLIENTS)
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix $(CLIENTS)
	touch $@

$(MEASURED)/bin/git-hypo: setup.cfg tests/measuring.pth
	$(PYTHON) -m venv $(MEASURED)
	$(MEASURED)/bin/pip install --quiet --editable '.[dev]'
	cp tests/measuring.pth $(MEASURED)/lib/python*/site-packages/
	touch $@
