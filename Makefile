PYTHON ?= python3
BIN := .venv/bin
TOOLS := build/tools/bin

.PHONY: run test test-lowest test-windows lint wheel windows bench screenshots system

run: .venv/.app  ## Open the window; on the sample, or with ARGS=path
	$(BIN)/somviewer $(ARGS)

test: .venv/.test
	$(BIN)/pytest $(ARGS)

test-lowest: build/tools/.made  ## With the oldest versions that pyproject.toml allows
	$(TOOLS)/uv venv -q --clear --python 3.11 build/lowest
	$(TOOLS)/uv pip install -q --python build/lowest --resolution lowest-direct -e ".[test]"
	build/lowest/bin/pytest $(ARGS)

test-windows: windows  ## The portable zip, and then the tests, under Wine
	sh scripts/portable/try-under-wine.sh $(TOOLS)/uv $(ARGS)

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench  ## make bench ARGS="training DATA_FOLDER"
	$(BIN)/python -m benchmarks $(ARGS)

wheel: | system
	sh scripts/try-wheel.sh $(PYTHON)

windows: build/tools/.made  ## dist/somviewer-windows.zip, a folder with its own Python
	$(TOOLS)/python scripts/portable/build.py

screenshots: .venv/.app
	$(BIN)/python scripts/screenshots.py

system:
	@sh scripts/install-system-packages.sh $(PYTHON)

build/tools/.made: | system
	$(PYTHON) -m venv build/tools
	$(TOOLS)/pip install --disable-pip-version-check -q "distlib>=0.4" "uv>=0.9"
	@touch $@

.venv/.app: pyproject.toml | system
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --disable-pip-version-check -e ".[ocr,semantic]"
	@touch $@

.venv/.%: .venv/.app
	$(BIN)/pip install --disable-pip-version-check -q -e ".[$*]"
	@touch $@
