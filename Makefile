PYTHON ?= $(firstword $(shell command -v python3.11 python3.12 python3))
UV ?= .tools/bin/uv
BIN := .venv/bin
PORT ?= 8000
DATA ?= .demo
# The tests start hundreds of processes, which would each compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-reference lint install programs lock

run: install
	$(BIN)/earlylook demo --data $(DATA) --port $(PORT)

# One more than two cores, since browser tests mostly wait for their movies.
test: lint programs
	$(BIN)/pytest -n 3 --dist loadfile

test-reference: install
	$(BIN)/pytest -m reference

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/.installed

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

.venv/.installed: requirements.lock pyproject.toml | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv
	$(UV) pip install --quiet --python .venv --no-deps --compile-bytecode -r requirements.lock
	$(UV) pip install --quiet --python .venv --no-deps --editable .
	touch $@

# Without apt, the tests say what to install.
PROGRAMS := chromium firefox-esr postgresql redis-server strace iproute2
programs:
	@if command -v apt-get >/dev/null && ! dpkg -s $(PROGRAMS) >/dev/null 2>&1; then \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && \
		$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(PROGRAMS); \
	fi

# uv.lock names the package mirror that made it, so its export is what is committed.
lock: | $(UV)
	$(UV) export --quiet --no-emit-project --no-header --output-file requirements.lock
