# Each target sets up what it needs in .venv, given Python 3.11 or later.

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run up test test-slow test-gpu lint constraints

# The recipe reads VIDEO from the environment, so that any file name is safe.
export VIDEO

run: .venv/.run $(if $(VIDEO),,build/sample.mp4)  ## Analyse VIDEO=..., or a film drawn here
	@$(BIN)/tailslate analyze -- "$${VIDEO:-build/sample.mp4}"

up: .venv/.server  ## Run the whole platform on this machine
	$(BIN)/tailslate up

test: .venv/.dev  ## Run the tests, with the real servers that they start
	$(BIN)/pytest $(ARGS)

test-slow: .venv/.dev  ## Run the tests that need large downloads or many minutes
	$(BIN)/pytest -m slow $(ARGS)

test-gpu: .venv/.dev  ## Run the tests that need an NVIDIA GPU
	$(BIN)/pytest -m gpu $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

constraints: .venv/.dev  ## Pin the versions that are installed
	$(BIN)/pip freeze --exclude-editable > constraints.txt

build/sample.mp4: examples/sample_film.py | .venv/.run
	@mkdir -p build
	$(BIN)/python $< build/sample.part.mp4 && mv build/sample.part.mp4 $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run .venv/.server .venv/.dev: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(if $(filter run,$*),,[$*])'
	@touch $@
