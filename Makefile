PYTHON ?= python3
BIN := .venv/bin
TORCH := $(shell grep '^torch==' requirements.txt)

.PHONY: run setup test lint recording

run: setup
	$(BIN)/apovae app $(ARGS)

setup: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	@# Linux's default PyTorch brings gigabytes of CUDA, which is no use without an NVIDIA GPU.
	@if [ "$$(uname)" = Linux ] && ! nvidia-smi -L > /dev/null 2>&1; then \
		echo "Trying PyTorch's CPU build."; \
		$(BIN)/pip install --quiet --retries 0 --timeout 10 --no-deps \
			--index-url https://download.pytorch.org/whl/cpu $(TORCH) 2> /dev/null \
			|| echo "It cannot be had; taking the default build."; \
	fi
	$(BIN)/pip install $(TORCH) -e '.[dev]'
	@touch $@

test: setup
	$(BIN)/python benchmarks/get_browser.py
	$(BIN)/pytest $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p build/typed/apovae && ln -sf ../../../app ../../../pages build/typed/apovae/
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

recording: setup
	PYTHONPATH=benchmarks $(BIN)/python scripts/record_drag.py
