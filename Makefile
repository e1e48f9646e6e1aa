PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
# The checks import the settings, which must not touch anybody's real data folder.
SCRATCH := DIALOOM_HOME=$(CURDIR)/build/home DATABASE_URL= REDIS_URL=

.PHONY: run setup test lint lint-frontend

run: setup
	$(BIN)/dialoom serve --demo $(ARGS)

setup: .venv/installed

test: .venv/dev-installed
	.ci/install-programs
	$(MAKE) lint lint-frontend
	$(SCRATCH) $(BIN)/pytest $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports
	$(SCRATCH) $(BIN)/python manage.py makemigrations --check --dry-run

ifeq ($(shell command -v npm)$(DIALOOM_NO_SKIPS),)
lint-frontend:
	@echo "Skipped the TypeScript and stale-bundle checks: Node.js is not installed."
else
lint-frontend: node_modules/.package-lock.json
	npm run --silent check
	npm run --silent build -- --outdir build/bundle
	@diff -rq build/bundle annotator/static/dialoom || { echo "Run: npm run build"; exit 1; }
endif

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	@echo "Installing the requirements. The first time takes a few minutes."
	$(PIP) -r requirements.txt
	$(PIP) --no-deps --editable .
	touch $@

.venv/dev-installed: .venv/installed requirements-dev.txt
	$(PIP) -r requirements-dev.txt
	touch $@
