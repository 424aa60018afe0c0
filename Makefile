# make solve SPEC=specs/mobius-fault-free.yaml ARGS="--picture tiling.svg"
PYTHON ?= python3
OUT ?= out/$@
FORMAT ?= cnf
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
LOWEST := .venv/lowest
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'

# Between them, these tests use every dependency.
LOWEST_TESTS := answers api backends bad_input batch bundle clause_proofs compare count \
	count_commands drawings editor_server encoders exact_cover export_family files first_use goals_command growing \
	large_proofs limits matching outside pictures puzzles released report result_fields sequences \
	specs verify verify_folders weights

# The shell reads SPEC from the environment, so that any file name stays one word.
export SPEC_PATH := $(value SPEC)
unexport SPEC
NEED_SPEC = test -n "$$SPEC_PATH" || { echo "usage: make $@ SPEC=FILE [ARGS=...]" >&2; exit 2; }
# A folder is named after a file's stem, or after the checksum of an address or a game ID.
STEM = $$(case "$$SPEC_PATH" in (*[?:]*) printf %s "$$SPEC_PATH" | cksum | cut -d' ' -f1;; \
	(*) basename -- "$${SPEC_PATH%.*}";; esac)

.PHONY: setup open solve prove plane verify bundle classify verdict count sequence generate pieces batch compare report export test test-slow test-lowest lint bench images docs always

# One problem compiles just the loops that it needs. Longer work has all of them compiled ahead.
setup: .venv/.compiled

solve prove plane verify classify verdict count sequence generate pieces: .venv/.run
	@$(NEED_SPEC)
	@$(BIN)/pavage $@ $(ARGS) -- "$$SPEC_PATH"

# The editor, with or without a SPEC.
open: .venv/.run
	@$(BIN)/pavage open $(ARGS) $(if $(value SPEC),-- "$$SPEC_PATH")

# make bundle SPEC=result.json
bundle: .venv/.run
	@$(NEED_SPEC)
	@$(BIN)/pavage bundle --out "$(OUT)-$$(basename -- "$${SPEC_PATH%.*}")" $(ARGS) -- "$$SPEC_PATH"

batch: .venv/.compiled
	@$(NEED_SPEC)
	@$(BIN)/pavage batch --out "$(OUT)-$(STEM)" $(ARGS) -- "$$SPEC_PATH"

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
	@$(BIN)/pavage export --out "$(OUT)-$(STEM)/" --format "$(FORMAT)" $(ARGS) -- "$$SPEC_PATH"

test: .venv/.dev .venv/.compiled
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

test-slow: .venv/.dev .venv/.compiled
	$(BIN)/pytest -n auto -m slow $(ARGS)

# With the oldest version of each dependency that pyproject.toml allows.
test-lowest: .venv/.lowest
	$(LOWEST)/bin/pavage compile
	$(LOWEST)/bin/pytest -n auto -m "not slow" $(ARGS) $(LOWEST_TESTS:%=tests/test_%.py)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

images: .venv/.run
	$(BIN)/python docs/draw_images.py $(ARGS)

# The manual as a searchable site. A broken link or anchor fails it.
docs: .venv/.docs
	@$(BIN)/python -m sphinx --quiet --fresh-env --fail-on-warning docs "$(OUT)"
	@echo "Open $(OUT)/index.html"

bench: .venv/.peers
	@$(BIN)/python -m compileall -q pavage
	$(BIN)/python -m benchmarks $(ARGS)

# Set-up writes to standard error, so that standard output has only the answer.
# A .venv whose Python is old, has no pip or has gone is made afresh.
.venv/.run: pyproject.toml $(if $(realpath $(BIN)/python),,always)
	@if ! { $(BIN)/python $(IS_RECENT) && $(BIN)/python -m pip --version; } >/dev/null 2>&1; then \
		if ! $(PYTHON) $(IS_RECENT) 2>/dev/null; then \
			found=$$($(PYTHON) --version 2>&1) || found="missing or does not start"; \
			echo "Pavage needs Python 3.11 or newer, but $(PYTHON) is $$found." >&2; \
			echo "Install a newer one and name it, as in: make setup PYTHON=python3.13" >&2; \
			exit 2; \
		fi; \
		$(PYTHON) -m venv --clear .venv >&2; \
	fi
	@echo "Setting up .venv ..." >&2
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

# pip cannot choose the oldest versions, and uv can. The test tools are the newest that fit them.
.venv/.lowest: .venv/.run
	@$(PIP) uv >&2
	@$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	@$(BIN)/uv pip compile --quiet --python $(LOWEST)/bin/python pyproject.toml --all-extras \
		--resolution lowest-direct --only-binary :all: --no-deps --output-file $(LOWEST)/versions.txt
	@$(BIN)/uv pip install --quiet --python $(LOWEST)/bin/python --compile-bytecode \
		--constraint $(LOWEST)/versions.txt --editable '.[cluster,cpsat]' --group test
	@touch $@

.venv/.docs: .venv/.run
	@$(PIP) --group docs >&2
	@touch $@

.venv/.peers: .venv/.run
	@$(PIP) --group peers >&2
	@touch $@
