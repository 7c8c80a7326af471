PYTHON ?= python3
BIN = .venv/bin
BY_FILE = --dist loadfile --no-loadscope-reorder
# Some container images set this, and each process that a test starts then compiles the source anew.
unexport PYTHONDONTWRITEBYTECODE

run: .venv/installed
	$(BIN)/wordlikeness serve $(if $(PORT),--port $(PORT))

# Four workers even on two cores, since a browser's tests wait half of the time.
test: .venv/installed-test
	$(BIN)/pytest $(BY_FILE) --numprocesses 4

# Lint, types, and the quick tests that need no browser or server.
check: lint .venv/installed-test
	$(BIN)/pytest $(BY_FILE) --numprocesses auto --maxprocesses 4 --quiet -m "not slow"

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/linked && mkdir -p build/linked/wordlikeness
	ln -s "$(CURDIR)"/app/* "$(CURDIR)"/models build/linked/wordlikeness
	$(BIN)/mypy
	PYTHONPATH=build/linked $(BIN)/lint-imports --no-cache

# Pins the dependencies in pyproject.toml, for every system and every supported Python.
requirements: .venv/installed-lint
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-header \
		--no-annotate --quiet --output-file requirements.txt

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable '.[languages]'
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --requirement requirements.txt --editable '.[$*]'
	touch $@

.PHONY: run test check lint requirements
