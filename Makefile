PYTHON ?= python3
BIN := .venv/bin

.PHONY: run app test test-all quick lint reference catalogue bench notebooks

run: .venv/has-base
	$(BIN)/hockeysim run configs/season.toml --overwrite

app: .venv/has-base
	$(BIN)/hockeysim app my-hockey

# A third process fills the time in which the others wait for a disk, a browser or a cluster.
test: .venv/has-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder $(WHICH)

test-all:
	$(MAKE) test WHICH="-m ''"

# The rules' scripted tests, the pinned games and the other fast ones: for after an edit to the kernel.
# They need it compiled first with the recorder and then without, so the first line has the other core begin on the second.
quick: .venv/has-dev
	$(BIN)/python -c 'from tests.kernel.tabletop import seasons; seasons()' 2>/dev/null &
	$(BIN)/pytest -n 2 -q tests/kernel/test_rules_*.py tests/kernel/test_state.py tests/kernel/test_dice.py \
		tests/kernel/test_every_rule.py tests/released/test_same_games.py

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy sim docs/make_reference --explicit-package-bases
	$(BIN)/lint-imports --no-cache

reference: .venv/has-base
	$(BIN)/python -m docs.make_reference

catalogue: .venv/has-base
	$(BIN)/python -m docs.make_reference.catalogue

bench: .venv/has-base
	$(BIN)/python -m benchmarks

notebooks: .venv/has-notebooks
	$(BIN)/jupyter lab notebooks

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hockeysim needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet $(PIP_OPTIONS) --editable '.[$*]'
	@touch $@ .venv/has-base
