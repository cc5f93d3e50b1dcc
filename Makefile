# make run [SEED=https://…] [PRESET=talent|legal|none] [PAGES=500] [PORT=8000] [MEANING=1|MODEL]
# make test
PYTHON ?= python3
BIN := .venv/bin

# An address may hold $, & or quotes, so it reaches the shell as a variable, never as a command's text.
unexport SEED
export SEED_URL := $(value SEED)

# Search by meaning: 1 stands for the usual model.
ifneq ($(filter-out 0,$(MEANING)),)
export BOLE_MEANING_MODEL := $(if $(filter 1,$(MEANING)),sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2,$(MEANING))
run: .venv/installed-meaning
endif

.PHONY: run test lint lock

run: .venv/installed
	@$(BIN)/python -c 'from bole.cli import say_how_to_call; say_how_to_call()'
	@exec $(BIN)/bole up --demo-if-empty $(if $(value SEED),--seed "$$SEED_URL") \
		$(if $(PRESET),--preset '$(PRESET)') $(if $(PAGES),--max-pages '$(PAGES)') $(if $(PORT),--port '$(PORT)')

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. Pins for every platform and every Python from 3.11, with no index addresses.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file requirements.lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo 'Bole needs Python 3.11 or later. Name yours: make run PYTHON=python3.12'; \
		echo '伯乐需要 Python 3.11 或更高版本。可以这样指定：make run PYTHON=python3.12'; exit 1; } >&2
	@$(PYTHON) -c 'import ensurepip, venv' 2>/dev/null || { \
		echo "Python's venv module is missing. On Debian or Ubuntu: sudo apt install python3-venv"; \
		echo '缺少 Python 的 venv 模块。Debian 或 Ubuntu 上请运行：sudo apt install python3-venv'; exit 1; } >&2
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --constraint requirements.lock --editable .
	@touch $@

.venv/installed-meaning: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --constraint requirements.lock --editable '.[meaning]'
	@touch $@ .venv/installed

.venv/installed-dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --constraint requirements.lock --editable '.[dev]'
	@touch $@ .venv/installed
