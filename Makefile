PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
DEMO := .venv-demo/$(BIN)
TEST := .venv/$(BIN)
PEERS := .venv-evidence/$(BIN)
EXAMPLE := examples/harbour.docx

.PHONY: demo test lint evidence clean

demo: .venv-demo/ready
	$(DEMO)/docx2md $(EXAMPLE) --out build/demo/harbour.md --assets-dir build/demo/assets --summary
	@cat build/demo/harbour.md
	$(DEMO)/docx2md observe $(EXAMPLE) heading --format text
	$(DEMO)/docx2md audit $(EXAMPLE)
	$(DEMO)/docx2md materialize $(EXAMPLE) --out build/demo/copy.docx
	$(DEMO)/python -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], False))" $(EXAMPLE) build/demo/copy.docx
	@echo "The rebuilt file is the original, byte for byte."

test: .venv/ready
	$(TEST)/python -m pytest -q -n auto --maxprocesses 4

lint: .venv/ready
	$(TEST)/ruff check .
	$(TEST)/ruff format --check .
	$(TEST)/mypy
	$(TEST)/lint-imports

# PARTS narrows the run, as in PARTS="fidelity speed".
WORD ?= $(CORPUS)/../word
STRUCTURE ?= $(CORPUS)/../structure
evidence: .venv-evidence/ready
	$(PEERS)/python evidence/run.py --corpus "$(CORPUS)" --word "$(WORD)" --structure "$(STRUCTURE)" $(PARTS)

clean:
	rm -rf .venv .venv-demo .venv-evidence build dist

.venv-demo/ready: EXTRAS :=
.venv/ready: EXTRAS := [test,lint]
.venv-evidence/ready: EXTRAS := [evidence]
%/ready: pyproject.toml
	$(PYTHON) -m venv $*
	$*/$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(EXTRAS)"
	@touch $@
