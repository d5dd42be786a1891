PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin

.PHONY: run test lint install lock

run: install
	$(BIN)/unskew run

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@

# Pins what is installed now. Upgrade a package in .venv, run the tests, then lock.
lock:
	$(BIN)/python -m pip freeze --exclude-editable --exclude uv | sed 's/+.*//' > requirements.lock
