# Each target sets up what it needs in .venv, given Python 3.11 or later.

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run up test test-slow test-tensorrt test-gpu chaos lint bench images constraints

# The recipe reads VIDEO from the environment, so that any file name is safe.
export VIDEO

run: .venv/.run $(if $(VIDEO),,build/sample.mp4)  ## Analyse VIDEO=..., or a film drawn here
	@$(BIN)/tailslate analyze -- "$${VIDEO:-build/sample.mp4}"

up: .venv/.server  ## Run the whole platform on this machine
	$(BIN)/tailslate up

# More processes than two cores, since many tests wait for a server or a timeout.
# They start hundreds of Python processes, which may not be allowed to save their own bytecode.
# Files go in their own order, so that a process starts each package's servers only once.
test: .venv/.dev  ## Run the tests, with the real servers that they start
	$(BIN)/python -m compileall -q analysis connector models services
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

test-slow: .venv/.dev  ## Run the tests that need large downloads or many minutes
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dali,torch]'
	$(BIN)/pytest -m slow $(ARGS)

# With CI set, a tool that cannot be installed fails its tests, and does not skip them.
test-tensorrt: .venv/.dev  ## Build each graph with NVIDIA's builder, which needs no GPU
	CI=true $(BIN)/pytest --numprocesses 2 -m 'tensorrt and not slow' tests/tensorrt $(ARGS)

test-gpu: .venv/.dev  ## Run the tests that need an NVIDIA GPU
	$(BIN)/pytest -m gpu $(ARGS)

chaos: .venv/.dev  ## Run 200 jobs while every part of the platform is killed in turn
	$(BIN)/pytest -m slow tests/chaos $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# FOOTAGE names real video for the titles' story, and COST passes flags to that benchmark.
bench: .venv/.dev  ## Measure accuracy and cost; docs/benchmarks.md has what it needs
	$(BIN)/python -m benchmarks.credits.generate build/titles --seeds 1000-1061 \
		$(if $(FOOTAGE),--footage $(FOOTAGE))
	$(BIN)/tailslate score build/titles/truth.json
	$(BIN)/python -m benchmarks.cost --titles build/titles/truth.json $(COST)

images:  ## Build the CPU images with buildah, and run them
	docker/check-images.sh $(ARGS)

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
