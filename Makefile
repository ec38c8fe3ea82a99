# Each target first makes .venv from the pinned versions in requirements/.
PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
# For example ARGS=publish, or ARGS=--full-output to see all that Snakemake prints.
ARGS ?=
IN_CLONE = $(ARGS) --directory . --cores $(CORES)

.PHONY: demo reproduce alternatives extended standard field weak tables install test test-slow lint docs schema pictures bench test-slurm test-oldest lock

demo: install
	$(BIN)/limo run config/demo.yaml $(IN_CLONE)

reproduce: install
	$(BIN)/limo run config/paper.yaml $(IN_CLONE)

alternatives extended standard field weak: install
	$(BIN)/limo run config/$@.yaml $(IN_CLONE)

# The paper's tables and figures from its stored results: no download and no training.
tables: install
	$(BIN)/limo report reports/published/paper --output reports/paper-tables $(ARGS)

test: install
	$(BIN)/pytest --numprocesses auto --dist loadgroup -m "not slow"

test-slow: install
	$(BIN)/pytest --numprocesses auto --dist loadgroup -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow

MANUAL := docs/_build/html
# The published studies whose reports the manual gets.
STUDIES ?= $(notdir $(wildcard reports/published/*))
REPORTS := $(STUDIES:%=$(MANUAL)/reports/%/report.html)

docs: install $(REPORTS)
	$(BIN)/sphinx-build --quiet --fail-on-warning --doctree-dir docs/_build/doctrees docs $(MANUAL)
	@echo "The manual: $(MANUAL)/index.html"

$(MANUAL)/reports/%/report.html: reports/published/%/provenance.json | install
	$(BIN)/limo report reports/published/$* --output $(@D)

schema: install
	$(BIN)/python docs/tools/schema.py

pictures: install
	$(BIN)/python docs/tools/pictures.py
	$(BIN)/snakemake --rulegraph --cores 1 | tred | dot -Tsvg -o docs/images/rules.svg

bench: .venv/bench-installed
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/chains.py
	$(BIN)/python benchmarks/forest.py
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/page.py
	$(BIN)/python benchmarks/workflow.py

test-slurm: install
	tests/slurm/run.sh

# The lowest versions that pyproject.toml allows, in an environment of their own.
# Without the Slurm plugin, which would raise those of NumPy and pandas.
test-oldest: install
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-oldest
	$(BIN)/uv pip install --quiet --python .venv-oldest --resolution lowest-direct \
		--editable ".[boosting]"
	$(BIN)/uv pip install --quiet --python .venv-oldest --constraints requirements/main.txt \
		hypothesis pytest pytest-xdist
	$(BIN)/uv pip install --quiet --python .venv-oldest snakemake-executor-plugin-cluster-generic
	NUMBA_CACHE_DIR="$(CURDIR)/.venv-oldest/numba" .venv-oldest/bin/python tests/oldest/run.py
	NUMBA_CACHE_DIR="$(CURDIR)/.venv-oldest/numba" .venv-oldest/bin/pytest --numprocesses auto \
		--dist loadgroup tests/workflow/test_forcing.py tests/workflow/test_module.py \
		tests/workflow/test_staleness.py tests/study/test_noticed.py

install: .venv/installed

.venv/installed: requirements/main.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("limo needs Python 3.11 or newer: make PYTHON=python3.11 ...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --requirement requirements/main.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/bench-installed: requirements/bench.txt .venv/installed
	$(BIN)/pip install --quiet --no-deps --requirement requirements/bench.txt
	touch $@

lock: install
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header \
		--no-annotate --extra test --extra lint --extra docs --extra slurm --extra formats --output-file requirements/main.txt
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header \
		--no-annotate --extra bench --constraints requirements/main.txt \
		| grep -vxFf requirements/main.txt > requirements/bench.txt
