# Each target sets up what it needs in .venv, with pinned versions. make.py does that, on Windows too.
PYTHON ?= python3
VENV ?= .venv
export VENV
BIN := $(VENV)/bin

# Tests and benchmarks that need the public datasets look for them here, and skip without them.
PDBENCH_DATA ?= $(abspath $(wildcard ../shared/datasets))
export PDBENCH_DATA

.PHONY: run test test-extras lint reference lock

run:  ## The flagship recipe, then the leaderboard.
	@$(PYTHON) make.py run

TESTS ?= not slow
test:  ## The quick tests. `make test TESTS=` adds the slow ones.
	@$(PYTHON) make.py test -m "$(TESTS)"

# An environment of their own, which also sees the first, so that all other tests run without these extras.
EXTRAS := $(VENV)/extras
PACKAGES := -c 'import sysconfig; print(sysconfig.get_path("purelib"))'
test-extras: $(EXTRAS)/installed.stamp  ## The tests that need the extras embeddings and egemaps.
	$(EXTRAS)/bin/python -m pytest tests/audio/test_embedding.py tests/audio/test_egemaps.py

$(EXTRAS)/installed.stamp: requirements/extras.txt $(VENV)/dev.stamp
	$(BIN)/python -m venv $(EXTRAS)
	printf '%s\n' "$$($(BIN)/python $(PACKAGES))" "$(CURDIR)" > "$$($(EXTRAS)/bin/python $(PACKAGES))/pdbench.pth"
	$(EXTRAS)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile -r $<
	@touch $@

lint: $(VENV)/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: $(VENV)/dev.stamp  ## results/reference, and its tables in the docs.
	$(BIN)/python -m benchmarks.reference

lock:  ## Pin the newest versions that pyproject.toml allows. Needs uv.
	$(COMPILE) --extra all --group dev -o requirements/dev.txt
	$(COMPILE) --constraint requirements/dev.txt -o requirements/run.txt
COMPILE = uv pip compile pyproject.toml requirements/small_builds.in --overrides requirements/overrides.in \
	--quiet --universal --python-version 3.11 --no-header --no-annotate

$(VENV)/%.stamp: requirements/%.txt pyproject.toml
	@$(PYTHON) make.py install $*
