PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: bank test lint bench

bank: $(VENV)/.installed
	$(BIN)/minebank generate expert

test: $(VENV)/.installed-test
	$(BIN)/pytest -n auto --maxprocesses 4

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/mypy && mkdir -p build/mypy/minebank
	ln -s "$(CURDIR)"/minebank/* "$(CURDIR)/engine" "$(CURDIR)/pipeline" build/mypy/minebank
	cd build/mypy && "$(abspath $(BIN))/mypy" --config-file ../../pyproject.toml \
		--cache-dir ../../.mypy_cache -p minebank

bench: $(VENV)/.installed-bench
	$(BIN)/python benchmarks/run.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@ $(VENV)/.installed
