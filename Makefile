PYTHON ?= python3
BIN := .venv/bin
NATIVE := $(wildcard src/nogo/*.p[yx][xd] src/nogo/*/*.p[yx][xd] src/nogo/native/*)
CYTHON := $(filter %.pyx %.pxd,$(NATIVE)) $(wildcard examples/*.pyx)
EXTENSIONS := $(subst /,.,$(patsubst src/%.pyx,%,$(filter %.pyx,$(NATIVE))))

.PHONY: run test lint bench clean

run: .venv/built
	$(BIN)/nogo demo

test: .venv/built .venv/group-test
	$(BIN)/pytest

lint: .venv/built .venv/group-test .venv/group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(CYTHON)
	npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings
	$(BIN)/mypy
	$(BIN)/stubtest $(EXTENSIONS) --mypy-config-file pyproject.toml

# make bench ARGS='--hahanogo COMMAND'
bench: .venv/built .venv/group-bench
	$(BIN)/python benchmarks/speed.py $(ARGS)

clean:
	rm -rf .venv build src/*.egg-info
	find src -name '*.so' -delete

.venv/created:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("nogo needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	touch $@

.venv/built: .venv/created pyproject.toml setup.py $(NATIVE)
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/group-%: .venv/created pyproject.toml
	$(BIN)/python -m pip install --quiet --group $*
	touch $@
