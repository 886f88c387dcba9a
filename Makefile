PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint wheel bench screenshots system

run: .venv/.app  ## Open the window; on the sample, or with ARGS=path
	$(BIN)/somviewer $(ARGS)

test: .venv/.test
	$(BIN)/pytest $(ARGS)

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench  ## make bench ARGS="training DATA_FOLDER"
	$(BIN)/python -m benchmarks $(ARGS)

wheel: | system
	sh scripts/try-wheel.sh $(PYTHON)

screenshots: .venv/.app
	$(BIN)/python scripts/screenshots.py

system:
	@sh scripts/install-system-packages.sh $(PYTHON)

.venv/.app: pyproject.toml | system
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --disable-pip-version-check -e ".[ocr,semantic]"
	@touch $@

.venv/.%: .venv/.app
	$(BIN)/pip install --disable-pip-version-check -q -e ".[$*]"
	@touch $@
