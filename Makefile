PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: test lint demo bench lock

# Compiled first, or where Python may not write bytecode, every command that a test spawns compiles the source again.
# Twice as many workers as cores, since many tests wait for a time limit.
test: $(VENV)/has-dev
	@$(BIN)/python -m compileall -q src
	$(BIN)/pytest -q -n $$(($$(getconf _NPROCESSORS_ONLN) * 2))

lint: $(VENV)/has-dev $(VENV)/has-local $(VENV)/has-web $(VENV)/has-documents
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: $(VENV)/has-local
	$(BIN)/tribunal demo --local

# Some sections alone: make bench ONLY="startup files". For a trial at small sizes, add --quick to those.
PEERS := crossexam llm-council-core llm-consortium
bench: .bench/tribunal/installed $(if $(filter peers,$(or $(filter-out --%,$(ONLY)),peers)),$(PEERS:%=.bench/%/installed))
	@.ci/offline .bench/tribunal/bin/python bench/speed .bench $(ONLY)

# Built afresh each time, so that what is measured is this tree as a user would install it.
.PHONY: .bench/tribunal/installed
.bench/tribunal/installed:
	@$(PYTHON) -m venv --clear --without-pip $(@D)
	@$(PYTHON) -m pip --python $(@D)/bin/python install --quiet --constraint constraints.txt .

.bench/%/installed: bench/speed/peers/%.txt
	@$(PYTHON) -m venv --clear --without-pip $(@D)
	@$(PYTHON) -m pip --python $(@D)/bin/python install --quiet --requirement $<
	@touch $@

# Run after a change to the dependencies in pyproject.toml.
lock: $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		pyproject.toml --output-file constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[$*]'
	@touch $@
