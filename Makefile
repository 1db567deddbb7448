PYTHON ?= python3
BIN := .venv/bin
export PATH := $(PATH):$(CURDIR)/build/programs/bin:/usr/sbin
export TLINK_CORPORA ?= $(abspath ../shared/data)
# The Stanza tests train a small model on a corpus, so torch is only installed where there is one.
TEST_EXTRAS := dev$(if $(wildcard $(TLINK_CORPORA)/ud-ewt),$(shell echo ,stanza))

.PHONY: unusable demo site setup test-setup test lint check-deployment up benchmarks parser-model classifier-model entities-model happenings-model dating-model

demo: setup ## Print the chronology of the example case, and write it in Word
	@mkdir -p build
	@$(BIN)/tlink annotate examples/case/ --format text --out build/chronology.docx --no-cache

site: .venv/installed-for-tests ## Build the manual in build/site, checking its links and anchors
	$(BIN)/python -m mkdocs build

setup: .venv/installed ## Leave the command at .venv/bin/tlink

test-setup: .venv/installed-for-tests
	@scripts/install-programs

test: test-setup ## Run every test
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: site ## Check style, types, imports, contracts and the manual's links
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/generate_api.py --check
	$(BIN)/buf breaking --against protos/released.binpb

check-deployment: test-setup ## Validate docker-compose.yml, and call a server from grpcurl and Node
	deploy/check.sh
	PATH="$(CURDIR)/$(BIN):$$PATH" examples/check-outside-clients.sh

up: ## Start the containers
	deploy/up.sh

benchmarks: test-setup ## Measure everything in benchmarks/README.md
	$(BIN)/python -m benchmarks

parser-model: .venv/installed ## Rebuild the bundled parser, in about two hours of processor time
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[training]'
	$(BIN)/python -m training.parser

classifier-model: .venv/installed ## Rebuild the bundled classifier
	$(BIN)/python -m training.classifier

entities-model: .venv/installed ## Rebuild the bundled weights for names and pronouns, in a minute
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[training]'
	$(BIN)/python -m training.entities

happenings-model: .venv/installed ## Rebuild the bundled word table and pair scorer, in two minutes
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[training]'
	$(BIN)/python -m training.happenings --words

dating-model: .venv/installed ## Rebuild the bundled dating network, in ten minutes on one core
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[training]'
	$(BIN)/python -m training.chronology

# A .venv of too old a Python is made anew.
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
$(BIN)/pip: $(if $(shell $(BIN)/python $(NEW_ENOUGH) 2>/dev/null && echo yes),,unusable)
	@$(PYTHON) $(NEW_ENOUGH) || { echo "tlink needs Python 3.11 or later, which $(PYTHON) is not." \
		"Name one: make $(MAKECMDGOALS) PYTHON=python3.13" >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml $(BIN)/pip
	@echo "Installing tlink into .venv ..." >&2
	@$(BIN)/pip install --quiet --editable .
	@$(BIN)/python -m compileall -q app common services
	@touch $@

.venv/installed-for-tests: pyproject.toml constraints.txt $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$(TEST_EXTRAS)]'
	@touch $@ .venv/installed
