PYTHON ?= python3
VENV ?= .venv
EXAMPLES ?= 3000
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile
CONDA := .tools/conda
CONDA_PACKAGES := actionlint etcd gitea go-yq kubernetes-client=1.34 kubernetes-server=1.34
# Named after the list, so that a folder from an earlier list is brought up to date.
CONDA_INSTALLED := $(CONDA)/.installed-$(firstword $(shell echo $(CONDA_PACKAGES) | cksum))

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
	$(BIN)/python -m benchmarks.drift

# The real programs that some tests need. This takes micromamba and npm.
tools: $(VENV)/.installed-dev $(CONDA_INSTALLED)
	PATH="$(abspath $(BIN)):$$PATH" tools/install-github-spec

$(CONDA_INSTALLED):
	micromamba $(if $(wildcard $(CONDA)/conda-meta),install,create) --yes --quiet --prefix $(abspath $(CONDA)) \
		--channel conda-forge $(CONDA_PACKAGES)
	touch $@
