# Every target sets up .venv from the pins in constraints.txt when it needs to.
PYTHON ?= python3
VENV ?= .venv
PINS ?= -c constraints.txt
PORT ?= 8000
BENCH ?= pca methods plots check grading book
BIN := $(VENV)/bin

.PHONY: book serve lab pdf test test-wheel lint refresh bench pins clean

book: $(VENV)/.has-book
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going
	@echo "To read the book, open _build/html/index.html in a browser, or run: make serve"

serve: book
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

lab: $(VENV)/.has-book
	$(BIN)/jupyter-lab --ServerApp.root_dir=. book/chapters/01-first-look.ipynb

pdf: $(VENV)/.has-book
	$(BIN)/python -m book._tools.pdf

test: $(VENV)/.has-dev book
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadscope

# Needs the network, to fill a new environment.
test-wheel: $(VENV)/.has-dev
	$(BIN)/pytest -m wheel tests/test_wheel.py

lint: $(VENV)/.has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

refresh: $(VENV)/.has-book
	$(BIN)/python -m book._tools.exercises
	$(BIN)/python -m book._tools.refresh
	$(BIN)/python -m book._tools.cover

bench: $(VENV)/.has-dev
	set -e; for name in $(BENCH); do $(BIN)/python -m tests.benchmarks.$$name; done

# Needs uv. Moves every pin to the newest release that pyproject.toml allows.
pins:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.14 --upgrade \
		--prerelease disallow --no-header --no-annotate --quiet -o constraints.txt

clean:
	rm -rf _build

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 14) else \
		"This needs Python 3.14 or later. Name one, as in: make book PYTHON=python3.15")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet $(PINS) -e ".[$*]"
	@touch $@
