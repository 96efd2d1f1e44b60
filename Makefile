PYTHON ?= python3
VENV ?= .venv
SEED ?= 1
JOBS ?= 2
FUZZ_SECONDS ?= 60
BIN := $(VENV)/bin
PLUGINS := $(patsubst %/pyproject.toml,%,$(wildcard plugins/*/pyproject.toml))
KERNELS := $(shell find core -name "*.pyx" -o -name "*.pxd" -o -name "*.h")

.PHONY: run web test lint bench strength conformance fuzz sanitize check-release install

run: install
	$(BIN)/grandfront play 1942 --with simple-flak-subs --seed $(SEED)

web: install
	$(BIN)/grandfront web --open

test: install
	$(BIN)/pytest -q -n auto --maxprocesses 4
	$(BIN)/pytest -q -n auto --maxprocesses 4 --rules-off

lint: $(VENV)/linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/cython-lint $(filter-out %.h,$(KERNELS))
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/pytest -q benches -rs --benchmark-columns=min,median,rounds --benchmark-max-time=0.5

strength: install
	$(BIN)/python -m benches.strength 200 $(JOBS)

conformance: install
	set -e; for plugin in $(PLUGINS) docs/examples/*/; do $(BIN)/grandfront check $$plugin; done

fuzz: install
	PYTHONPATH=tests $(BIN)/python -m fuzz --seconds $(FUZZ_SECONDS)

sanitize: install
	PYTHON=$(abspath $(BIN))/python .ci/sanitize

check-release:
	PYTHON=$(PYTHON) .ci/check-release

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml setup.py $(KERNELS) $(addsuffix /pyproject.toml,$(PLUGINS))
	$(PYTHON) -m venv $(VENV)
	@echo "Building the kernels; the first time takes a few minutes."
	$(BIN)/python -m pip install -q -e ".[test]" $(addprefix -e ./,$(PLUGINS))
	@# pip leaves an editable install without bytecode, which doubles start-up where Python may not write its own.
	$(BIN)/python -m compileall -q core $(addsuffix /src,$(PLUGINS))
	touch $@

$(VENV)/linters: $(VENV)/installed
	@# By name, the installed package satisfies it. By path, the kernels would be built again.
	$(BIN)/python -m pip install -q "grandfront[lint]"
	touch $@
