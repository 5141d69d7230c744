PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed theme/node_modules/.installed
# Notebooks must run on this environment's kernel, whichever others the machine has.
export PATH := $(CURDIR)/$(BIN):$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1
# A process for each core, and so one thread in each. A notebook's cells must stay together.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --doctest-modules --numprocesses auto --dist loadfile --no-loadscope-reorder

.PHONY: book test quick pdf bench lint outputs pins clean

book: $(READY)
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going --quiet

test: lint book
	$(PYTEST) --nbval --nbval-current-env

# What needs the built book, starts notebooks or installers, or is a long simulation.
SLOW := book classroom exercises test_install.py test_repository.py test_homework.py own_data/test_findings.py \
	$(patsubst %,models/test_%.py,simulation mixed_posterior smooth_prior)
quick: lint
	$(PYTEST) --quiet tests course_lib $(SLOW:%=--ignore=tests/%)

pdf: book
	$(BIN)/python -m scripts.pdf

bench: book .venv-bench/.installed
	.venv-bench/bin/python -m benchmarks.plug_in
	.venv-bench/bin/python -m benchmarks.samplers
	.venv-bench/bin/python -m benchmarks.real_data
	set -e; for name in grading own_data pages exercises waits learned_prior mixed_coverage counts alarms totals; \
		do $(BIN)/python -m benchmarks.$$name; done

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Run the notebooks (all, or NOTEBOOKS=...) and store the text that nbval compares.
outputs: $(READY)
	$(BIN)/python -m scripts.store_outputs $(NOTEBOOKS)

COMPILE := $(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate --quiet
pins: $(READY)
	$(COMPILE) --group dev --output-file requirements.txt
	$(COMPILE) --group bench --output-file benchmarks/requirements.txt

clean:
	rm -rf _build

.venv/.installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $$(grep '^uv==' requirements.txt)
	$(BIN)/uv pip install --quiet --python .venv --requirement requirements.txt --editable .
	touch $@

theme/node_modules/.installed: theme/package-lock.json theme/requirements.txt | .venv/.installed
	cd theme && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	$(BIN)/pip download --quiet --requirement theme/requirements.txt --no-deps --only-binary :all: \
		--platform pyemscripten_2026_0_wasm32 --python-version 3.14 --dest theme/node_modules/.wheels
	touch $@

.venv-bench/.installed: benchmarks/requirements.txt | .venv/.installed
	$(PYTHON) -m venv .venv-bench
	$(BIN)/uv pip install --quiet --python .venv-bench --requirement $< --editable .
	touch $@
