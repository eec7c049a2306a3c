PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test lint bench docs

run: .venv/installed
	$(BIN)/houserule serve --demo

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m compileall -q src
	for name in startup engine content growth web lab; do $(BIN)/python bench/$$name.py || exit; done

docs: .venv/installed-dev
	$(BIN)/python tools/generate_docs.py

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(INSTALL) --editable ".[pdf]"
	$(BIN)/python -m compileall -q src
	touch $@

.venv/installed-dev: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(INSTALL) --editable ".[dev]"
	$(BIN)/python -m compileall -q src
	touch $@ .venv/installed
