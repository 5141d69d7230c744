PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed theme/node_modules/.installed
# Notebooks must run on this environment's kernel, whichever others the machine has.
export PATH := $(CURDIR)/$(BIN):$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1

.PHONY: book test pdf bench lint outputs pins clean

book: $(READY)
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going --quiet

test: lint book
	$(BIN)/pytest --nbval --nbval-current-env --doctest-modules

pdf: book
	$(BIN)/python -m scripts.pdf

bench: book
	$(BIN)/python -m benchmarks.library
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.exercises
	$(BIN)/python -m benchmarks.grading

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Run the notebooks (all, or NOTEBOOKS=...) and store the text that nbval compares.
outputs: $(READY)
	$(BIN)/python scripts/store_outputs.py $(NOTEBOOKS)

pins: $(READY)
	$(BIN)/uv pip compile pyproject.toml --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.txt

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
