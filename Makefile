PYTHON ?= python3
BIN = .venv/bin
# The site needs torch only to use an NVIDIA GPU.
SITE := $(shell nvidia-smi --list-gpus 2>/dev/null | grep -q '^GPU' && echo torch || echo plain)

.PHONY: run test lint install lock

run: .venv/installed-$(SITE)
	$(BIN)/claudette serve --open

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

install: .venv/installed-dev

# Keeps the locked versions that still fit. `make lock UPGRADE=--upgrade` takes the newest, but for torch.
lock: install
	grep '^torch==' constraints.txt | $(BIN)/uv pip compile pyproject.toml --constraints - $(UPGRADE) --quiet \
		--all-extras --universal --python-version 3.11 --no-annotate --custom-compile-command 'make lock' \
		--output-file constraints.txt

.venv/installed-%: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.$(if $(filter plain,$*),,[$*])'
	touch $@
