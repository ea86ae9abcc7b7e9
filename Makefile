PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-fast check faults simulate generate bench agents

demo: .venv/runtime
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh scripts/demo.sh

test: check
	$(BIN)/pytest -q -n auto --dist worksteal $(ARGS)

test-fast: .venv/dev
	$(BIN)/pytest -q -n auto --dist worksteal --fast $(ARGS)

check: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

faults: .venv/dev
	PYTEST_FAULTS=all $(BIN)/pytest -q -rx tests/faults tests/meaning/test_faults.py $(ARGS)

SEEDS ?= 200
simulate: .venv/dev
	PYTEST_SEEDS=$(SEEDS) $(BIN)/pytest -q tests/trust/test_simulation.py $(ARGS)

generate: .venv/dev
	$(BIN)/python scripts/generate.py

bench: .venv/dev
	$(BIN)/python -m tests.bench $(ARGS)

agents: .venv/dev
	$(BIN)/python -m tests.agents $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/runtime: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	@touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[dev]'
	@touch $@ .venv/runtime
