PYTHON ?= python3
VENV ?= .venv
EXAMPLES ?= 3000
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile
CONDA := .tools/conda
CONDA_PACKAGES := actionlint gitea go-yq kubernetes-server=1.34

.PHONY: demo test test-long test-packaging test-compat lint docs bench tools

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: $(VENV)/.installed
	@PATH="$(abspath $(BIN)):$$PATH" tools/demo

test: $(VENV)/.installed-dev
	$(PYTEST)

test-long: $(VENV)/.installed-dev
	MIGRATOR_LONG_TESTS=$(EXAMPLES) $(PYTEST) -m hypothesis

test-packaging: $(VENV)/.installed-dev
	$(BIN)/pytest -m packaging

test-compat: $(VENV)/.installed-dev
	$(BIN)/pytest -m compat tests/compat

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/.installed
	$(BIN)/kubespray-migrator rules --format markdown > docs/rules.md

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.fidelity

# The real programs that some tests need. This takes micromamba and npm.
tools: $(VENV)/.installed-dev $(CONDA)/bin/kubelet
	PATH="$(abspath $(BIN)):$$PATH" tools/install-github-spec

$(CONDA)/bin/kubelet:
	micromamba create --yes --quiet --prefix $(abspath $(CONDA)) --channel conda-forge $(CONDA_PACKAGES)
