# make solve SPEC=specs/mobius-fault-free.yaml ARGS="--picture tiling.svg"
PYTHON ?= python3
OUT ?= out/$@
FORMAT ?= cnf
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# The shell reads SPEC from the environment, so that any file name stays one word.
export SPEC_PATH := $(value SPEC)
unexport SPEC
NEED_SPEC = test -n "$$SPEC_PATH" || { echo "usage: make $@ SPEC=FILE [ARGS=...]" >&2; exit 2; }

.PHONY: setup solve prove classify count sequence generate batch compare report export test test-slow lint bench images

# One problem compiles just the loops that it needs. Longer work has all of them compiled ahead.
setup: .venv/.compiled

solve prove classify count sequence generate: .venv/.run
	@$(NEED_SPEC)
	@$(BIN)/pavage $@ $(ARGS) -- "$$SPEC_PATH"

batch: .venv/.compiled
	@$(NEED_SPEC)
	@$(BIN)/pavage batch --out "$(OUT)-$$(basename -- "$${SPEC_PATH%.*}")" $(ARGS) -- "$$SPEC_PATH"

compare: .venv/.compiled
	@spec="$${SPEC_PATH:-quick-comparison}"; \
	$(BIN)/pavage compare --out "$(OUT)-$$(basename -- "$${spec%.*}")" $(if $(value SPEC),,--repeats 3) $(ARGS) -- "$$spec"

# make report SPEC=out/compare-quick-comparison ARGS=--latex
report: .venv/.run
	@$(NEED_SPEC)
	@$(BIN)/pavage report --out "$(OUT)-$$(basename -- "$$SPEC_PATH")" $(ARGS) -- "$$SPEC_PATH"

# A sweep as a family of benchmarks: make export SPEC=mutilated-boards FORMAT=opb
export: .venv/.run
	@$(NEED_SPEC)
	@$(BIN)/pavage export --out "$(OUT)-$$(basename -- "$${SPEC_PATH%.*}")" --format "$(FORMAT)" $(ARGS) -- "$$SPEC_PATH"

test: .venv/.dev .venv/.compiled
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

test-slow: .venv/.dev .venv/.compiled
	$(BIN)/pytest -n auto -m slow $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

images: .venv/.run
	$(BIN)/python docs/draw_images.py $(ARGS)

bench: .venv/.peers
	@$(BIN)/python -m compileall -q pavage
	$(BIN)/python -m benchmarks $(ARGS)

# Set-up writes to standard error, so that standard output has only the answer.
.venv/.run: pyproject.toml
	@echo "Setting up .venv ..." >&2
	@test -x $(BIN)/python || $(PYTHON) -m venv .venv >&2
	@$(PIP) 'pip>=25.1' >&2
	@$(PIP) --editable . >&2
	@$(BIN)/python -m compileall -q pavage >&2
	@touch $@

.venv/.compiled: .venv/.run
	@$(BIN)/pavage compile
	@touch $@

.venv/.dev: .venv/.run
	@$(PIP) --editable '.[cluster,cpsat]' --group dev >&2
	@touch $@

.venv/.peers: .venv/.run
	@$(PIP) --group peers >&2
	@touch $@
