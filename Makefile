# A front for CMake and the scripts. `make help` lists the targets.

BUILD ?= build
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
JOBS ?= $(shell nproc)

# Where an SDK goes on a machine that has none.
PRIVATE_SDK := $(CURDIR)/build/dotnet

export DESTDIR
export ILK := $(abspath $(BUILD))/ilk
export PATH := $(PRIVATE_SDK)/lib/dotnet:$(PATH)
export PYTHONPATH := $(CURDIR)/tests
export DOTNET_NOLOGO := 1
export DOTNET_CLI_TELEMETRY_OPTOUT := 1

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all configure dependencies demo test lint sweep bench install clean help

all: configure ## Build build/ilk
	cmake --build $(BUILD) --parallel $(JOBS)

configure:
	cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)

dependencies: ## Install the missing system packages, and a .NET SDK if there is none
	scripts/install-packages.sh build test
	scripts/install-dotnet.sh $(PRIVATE_SDK)

demo: dependencies all ## Take an example to text and back, and debug it both ways
	examples/demo.sh $(BUILD)/demo

test lint: override CMAKE_FLAGS += -DILK_UNIT_TESTS=ON

test: dependencies all ## Run every test, or the Python tests named in TESTS
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error
	python3 tests/run.py $(TESTS)

lint: ## Check layout, layers and static analysis
	scripts/install-packages.sh build test lint
	$(MAKE) configure CMAKE_FLAGS='$(CMAKE_FLAGS)'
	scripts/lint.sh $(BUILD)

sweep: dependencies all ## Run the long sweeps, or those named in SWEEPS
	python3 -m sweeps $(SWEEPS)

bench: dependencies all ## Time ilk beside Microsoft's ildasm and ilasm
	python3 bench/compare.py

install: all ## Install under DESTDIR and PREFIX
	cmake --install $(BUILD) --prefix $(PREFIX)

clean: ## Remove all that was built
	rm -rf $(BUILD)

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "%-14s%s\n", $$1, $$2 }' Makefile
