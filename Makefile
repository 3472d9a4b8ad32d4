PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NODE_PACKAGES := tests/node_modules/.package-lock.json

# Without bytecode, each process that a test starts would compile numpy and numba again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: bank test lint lowest bench wasm

bank: $(VENV)/.installed
	$(BIN)/minebank generate expert

test: $(VENV)/.installed-test
	$(BIN)/pytest -n auto --maxprocesses 4

lint: $(VENV)/.installed-lint $(NODE_PACKAGES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p minebank
	$(BIN)/lint-imports
	tests/node_modules/.bin/biome lint --error-on-warnings
	tests/node_modules/.bin/tsc --project tsconfig.json

lowest: $(VENV)/.installed-lowest
	.ci/lowest $(BIN)/python

wasm: $(VENV)/.installed
	$(BIN)/python -m minebank.web.build

bench: $(VENV)/.installed-bench
	$(BIN)/python benchmarks/run.py

$(NODE_PACKAGES): tests/package-lock.json
	npm ci --prefix tests --silent --no-audit --no-fund

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@ $(VENV)/.installed
