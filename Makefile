PYTHON ?= python3
BIN := .venv/bin
NEED := $(PYTHON) tools/lab/system_packages.py
PYTEST := $(BIN)/pytest -q -n auto
# Python reads a .pth file in the locale's encoding, and won't start if an accent is not in that.
RELATIVE_PTH := for file in .venv/lib/*/site-packages/*a8kit*.pth; do echo ../../../../tools > "$$file"; done
LOWEST := .venv/lowest
LOWEST_INSTALL := $(BIN)/python -m pip --python $(LOWEST)/bin/python install -q --no-compile
# Between them, these use pytest's hooks, click, Pillow, pygls and rich.
LOWEST_TESTS := tests/a8kit/test_pytest_plugin.py tests/a8kit/cli/test_basic.py \
	tests/a8kit/cli/test_emulator.py tests/a8kit/emulator/picture/test_recording.py \
	tests/a8kit/editor/language_server/test_protocol.py \
	tests/dicegames/test_cli.py -k "not high_rollers_odds"

.PHONY: help run play disk test test-roms soak sdl-compat lowest lint prove mutants apart differences bench pictures vscode 6502 clean emulator assembler

help: ## List these targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1 /p' Makefile | while read -r name text; do \
		printf 'make %-10s %s\n' "$$name" "$$text"; done

run: disk emulator ## Build the disks, and referee a game of High Rollers
	$(BIN)/dicegames verify highrollers --program disk/highrollers.atr

play: .venv/installed emulator ## Play High Rollers; GAME=sicbo plays Sic Bo, and GAME= shows the menu
	$(BIN)/dicegames play $(GAME)
play: GAME = highrollers

disk: .venv/installed ## Write highrollers.atr, sicbo.atr and dicegames.atr (both games) to disk/
	$(BIN)/dicegames disk highrollers -o disk/highrollers.atr
	$(BIN)/dicegames disk sicbo -o disk/sicbo.atr
	$(BIN)/dicegames disk -o disk/dicegames.atr

test: lint emulator ## Run the linters and all tests
	@$(NEED) genhtml git ps sdl12-compat
	$(PYTEST) --ignore tests/dicegames
	$(PYTEST) tests/dicegames --atari-cov-source basic --atari-cov-branch --atari-cov-fail-under 100

test-roms: .venv/installed-dev emulator ## Test the driver on your ROMs: OS_ROM=ATARIXL.ROM BASIC_ROM=ATARIBAS.ROM [TURBO=TB.COM] [DOS=A.ATR:B.ATR]
	@test -n "$(OS_ROM)" -a -n "$(BASIC_ROM)" || { echo "Name an XL OS as OS_ROM, and Atari BASIC as BASIC_ROM"; exit 2; }
	$(BIN)/pytest -q tests/a8kit/emulator/roms/needs_roms.py --atari-os-rom "$(OS_ROM)" --atari-basic-rom "$(BASIC_ROM)"
	$(PYTEST) tests/a8kit/emulator --ignore tests/a8kit/emulator/picture --atari-os-rom "$(OS_ROM)" --atari-basic-rom "$(BASIC_ROM)"
ifdef TURBO
	A8KIT_TURBO="$(TURBO)" $(PYTEST) tests/a8kit/emulator/needs_turbo.py
	A8KIT_TURBO="$(TURBO)" $(PYTEST) tests/a8kit/emulator/needs_turbo.py --atari-os-rom "$(OS_ROM)"
endif
ifdef DOS
	A8KIT_TEST_DOS="$(DOS)" $(PYTEST) tests/a8kit/disk/needs_dos.py
endif

soak: .venv/installed-dev emulator ## Give each property test of the driver and the transforms 5,000 cases, and fuzz the disks at length
	A8KIT_CASES=5000 $(PYTEST) tests/a8kit/emulator/*/test_*_property.py tests/a8kit/basic/test_transforms_keep_behaviour.py
	A8KIT_TEST_ROUNDS=25 $(PYTEST) tests/a8kit/disk/test_fuzz.py tests/a8kit/disk/test_random_edits.py

sdl-compat: .venv/installed-dev emulator ## Test sound and the window on sdl12-compat, the SDL 1.2 of newer systems
	@$(NEED) sdl12-compat
	export LD_LIBRARY_PATH="$$(echo /usr/lib/*/sdl12-compat)" && \
		SDL12COMPAT_DEBUG_LOGGING=1 atari800 -version 2>&1 | grep sdl12-compat && \
		$(PYTEST) tests/a8kit/emulator/test_devices.py tests/a8kit/player -k "wav or window"

lowest: .venv/installed emulator ## Run a few tests on the lowest versions that pyproject.toml allows
	rm -rf $(LOWEST)
	$(PYTHON) -m venv --without-pip $(LOWEST)
	$(BIN)/python -m lab.lowest_versions > $(LOWEST)/versions.txt
	@cat $(LOWEST)/versions.txt
	$(LOWEST_INSTALL) -r $(LOWEST)/versions.txt hypothesis pytest-xdist
	$(LOWEST_INSTALL) --no-build-isolation --no-deps .
	$(LOWEST)/bin/pytest -q -n auto $(LOWEST_TESTS)

lint: .venv/installed-dev assembler ## Check style, types, layers, the listings and the 6502 binaries
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/a8kit check --strict basic/*.BAS
	$(MAKE) -s -C disk check
	$(MAKE) -s -C tools/a8kit/emulator/probe check
	$(MAKE) -s -C tools/a8kit/emulator/roms check
	$(MAKE) -s -C tools/a8kit/emulator/stepping check
	$(MAKE) -s -C tools/a8kit/basic/compiler check

prove: .venv/installed emulator ## Try every position and roll of both games, and test their dice
	$(BIN)/dicegames verify highrollers --exhaustive
	$(BIN)/dicegames verify sicbo --exhaustive
	$(BIN)/dicegames verify highrollers --exhaustive --target native --machine 800
	$(BIN)/dicegames verify sicbo --exhaustive --target native --machine 800
	$(BIN)/python -m lab.fairness

mutants: .venv/installed emulator ## Break the listings' rules one at a time, to test the referees
	$(BIN)/python -m lab.mutants

apart: .venv/installed emulator ## Have compare tell High Rollers apart from each of its mutants
	$(BIN)/python -m lab.telling_apart

differences: .venv/installed emulator ## Compare the free ROMs with yours: OS_ROM=ATARIXL.ROM BASIC_ROM=ATARIBAS.ROM
	$(BIN)/python -m lab.differences "$(OS_ROM)" "$(BASIC_ROM)"

bench: .venv/installed emulator ## Measure each speed and memory figure beside its baseline
	@$(NEED) ps
	$(BIN)/python -m lab.bench

pictures: .venv/installed emulator ## Record the pictures in the docs again
	$(BIN)/python -m lab.illustrations docs/images
	$(BIN)/pytest -q tests/test_docs.py -k guide --atari-update

vscode: ## Pack the VS Code extension as dist/a8kit.vsix; only this needs Node
	@command -v npm >/dev/null || { echo "Install Node 20 or later, with npm"; exit 2; }
	mkdir -p dist
	cp LICENSE tools/vscode/LICENSE
	cd tools/vscode && npm ci --ignore-scripts --no-audit --no-fund && \
		node_modules/.bin/vsce package --allow-missing-repository -o ../../dist/a8kit.vsix

6502: assembler ## Assemble the D: handler, the launcher, the probe and the other 6502 routines
	$(MAKE) -s -C disk
	$(MAKE) -s -C tools/a8kit/emulator/probe
	$(MAKE) -s -C tools/a8kit/emulator/roms
	$(MAKE) -s -C tools/a8kit/emulator/stepping
	$(MAKE) -s -C tools/a8kit/basic/compiler

clean: ## Remove the virtual environment and all that was built
	rm -rf .venv dist tools/vscode/node_modules disk/*.atr atari-failures .hypothesis .*_cache

emulator:
	@$(NEED) atari800

assembler:
	@$(NEED) ca65

.venv/installed: pyproject.toml
	@$(NEED) venv
	@echo "About to install into .venv: this project, click, Pillow, py65, pygls, pytest and rich"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e .
	@$(RELATIVE_PTH)
	@touch $@

.venv/installed-dev: .venv/installed
	@echo "About to install into .venv: the test and lint tools that pyproject.toml lists under dev"
	$(BIN)/python -m pip install -q -e '.[dev]'
	@$(RELATIVE_PTH)
	@touch $@
