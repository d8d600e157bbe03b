# A front for CMake and the scripts. `make help` lists the targets.

BUILD ?= build
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
JOBS ?= $(shell nproc)
PORT_FLAGS ?=
PLATFORMS := $(or $(RID),$(shell awk '/^[a-z]/ { print $$1 }' ports/platforms))

# Where an SDK goes on a machine that has none.
PRIVATE_SDK := $(CURDIR)/build/dotnet

# The last thing that the installation of the npm packages writes.
EDITOR_TOOLS := editors/node_modules/.cache/dap-schema.json

# The python3 on PATH may be one that does not see the distribution's packages.
PYTHON ?= $(shell python3 -c 'import jsonschema' 2>/dev/null && echo python3 || echo /usr/bin/python3)

export DESTDIR
export ILK := $(abspath $(BUILD))/ilk
export PATH := $(PRIVATE_SDK)/lib/dotnet:$(PATH)
export PYTHONPATH := $(CURDIR)/tests
export DOTNET_NOLOGO := 1
export DOTNET_CLI_TELEMETRY_OPTOUT := 1

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all configure toolchain dependencies demo test census lint vsix ports package test-ports sweep bench picture install clean help

all: configure ## Build build/ilk
	cmake --build $(BUILD) --parallel $(JOBS)

configure:
	cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)

toolchain:
	scripts/install-packages.sh build test package
	scripts/install-dotnet.sh $(PRIVATE_SDK)

$(EDITOR_TOOLS): editors/package-lock.json editors/tools/protocol-schema.js
	scripts/install-editor-tools.sh

dependencies: toolchain $(EDITOR_TOOLS) ## Install what the tests lack: packages, a .NET SDK, older runtimes
	scripts/install-runtimes.sh $(CURDIR)/build/runtimes 8 9

demo: toolchain all ## Take an example to text and back, and debug it both ways
	examples/demo.sh $(BUILD)/demo

test lint sweep: override CMAKE_FLAGS += -DILK_UNIT_TESTS=ON

test: dependencies all ## Run every test, or those named in TESTS
	$(PYTHON) tests/run.py $(TESTS)

census: ## Fail unless the file TEST_RECORD, which `make test` adds to, has every test
	$(PYTHON) tests/census.py "$(TEST_RECORD)"

lint: toolchain $(EDITOR_TOOLS) ## Check layout and layers, and run static analysis
	scripts/install-packages.sh lint
	$(MAKE) configure CMAKE_FLAGS='$(CMAKE_FLAGS)'
	scripts/lint.sh $(BUILD)

vsix: $(EDITOR_TOOLS) ## Pack the VS Code extension as build/ilk.vsix
	node editors/tools/pack.js $(BUILD)/ilk.vsix

ports: toolchain ## Build for every platform, or those named in RID, into build/ports
	scripts/install-packages.sh ports
	for each in $(PLATFORMS); do ports/build.sh $$each $(PORT_FLAGS) || exit; done

package: all vsix ports ## Write every package to build/packages, or those for the platforms in RID
	packaging/package.sh $(BUILD) $(BUILD)/packages "archive vsix $(if $(RID),,deb nuget)" \
		$(foreach each,$(PLATFORMS),$(each)=build/ports/$(each)/ilk)
	cp $(BUILD)/ilk.vsix $(BUILD)/packages

test-ports: dependencies all ports ## Test under Wine, qemu and musl; RID and TESTS narrow that
	$(PYTHON) tests/ports/run.py --platforms $(PLATFORMS) --tests $(TESTS)

sweep: dependencies all ## Run the long sweeps, or those named in SWEEPS
	$(PYTHON) -m sweeps $(SWEEPS)

bench: dependencies all ## Measure ilk beside other tools, the debugger, and how costs grow
	scripts/install-packages.sh bench
	$(PYTHON) bench/compare.py
	$(PYTHON) bench/find_and_patch.py
	cmake --build $(BUILD) --target bare_debugger
	$(PYTHON) bench/debugger.py
	$(PYTHON) bench/scaling.py

picture: toolchain all ## Capture the full-screen view for the README
	$(PYTHON) scripts/draw_tui_picture.py

install: all ## Install under DESTDIR and PREFIX
	cmake --install $(BUILD) --prefix "$(PREFIX)"

clean: ## Remove all that was built
	rm -rf $(BUILD)

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s%s\n", $$1, $$2 }' Makefile
