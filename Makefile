# Needs Go, and one of micromamba, mamba, conda, uv and python3.
# Each target installs what else it uses, under .tools.

GO ?= go
LOOPBOOK := $(CURDIR)/bin/loopbook
export LOOPBOOK
# With the flags of a release, all targets share what they compile.
export GOFLAGS := -trimpath $(shell $(GO) env GOFLAGS)

# The kernel knows the insides of these releases of Go. With any other, Go fetches the later one.
GO_1_26 := go1.26.8
GO_1_27 := go1.27.3
GO_VERSION := $(shell $(GO) env GOVERSION)
ifeq ($(filter go1.26.% go1.27.%,$(GO_VERSION)),)
export GOTOOLCHAIN := $(GO_1_27)
endif
OTHER_GO := $(if $(filter go1.26.%,$(GO_VERSION)),$(GO_1_27),$(GO_1_26))

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
LINT_VERSION := 2.12.2
MKENV := $(GO) run ./internal/cmd/mkenv
LAB := 'jupyterlab>=4.2,<5' 'jupyterlab_rise>=0.43,<0.44'

# Go's race detector needs a C compiler, except on macOS.
RACE ?= $(if $(filter 1 darwin,$(shell $(GO) env CGO_ENABLED GOOS)),-race)
# It slows tests tenfold, so it gets the packages that use goroutines, less their long sweeps and builds.
RACED := ./kernel ./kernel/wire ./kernel/worker ./kernel/eval ./kernel/rt/... ./loop ./loop/durable ./tutorial \
	./internal/board ./internal/progress ./internal/shell ./internal/sim/search
SWEEPS := ^Test(Cases|PythonCases|PythonsTrace.*|CounterOnly.*|TheShortcut.*|RecordingKeeps.*|.*Compiled.*|RaceDetectorAndCgo)$$
# conda-forge's Firefox does not name the libraries and fonts that it needs on Linux.
FIREFOX := firefox geckodriver $(if $(filter Linux,$(shell uname)),gtk3 alsa-lib dbus fonts-conda-forge)

.PHONY: help build lab test test-go test-other-go test-e2e test-wine lint bench classroom conformance conformance-quick generate notebooks dist clean
.PHONY: test-env bench-env hub-env

help: ## List these targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "make %-14s %s\n", $$1, $$2 }'

build: ## Build bin/loopbook
	CGO_ENABLED=0 $(GO) build -o bin/ ./cmd/loopbook

lab: build ## Open a copy of the course in JupyterLab (ARGS='--port 9000')
	bin/loopbook lab course $(ARGS)

test: test-e2e test-go ## Run all tests

test-go: test-env ## Run the Go tests, and those of concurrent code again under the race detector
	CGO_ENABLED=0 $(GO) test -vet=off -timeout 60m ./...
	$(if $(RACE),$(GO) test -race -vet=off -timeout 60m -skip '$(SWEEPS)' $(RACED),@echo 'No C compiler was found, so the race detector is not run.' >&2)

test-other-go: ## Run the kernel's cases and the tests of types on the other release of Go
	GOTOOLCHAIN=$(OTHER_GO) CGO_ENABLED=0 $(GO) test -vet=off ./kernel/rt/... ./kernel/packages ./kernel/lower
	GOTOOLCHAIN=$(OTHER_GO) CGO_ENABLED=0 $(GO) test -vet=off -run Cases ./kernel/worker

test-e2e: build test-env ## Run the tests in real Jupyter and a browser (ARGS='-k slides')
	.tools/test/bin/python -m pytest e2e $(ARGS)

WINE ?= $(firstword $(wildcard /usr/lib/wine/wine64) wine)
test-wine: export WINEPREFIX := $(CURDIR)/bin/wine
test-wine: export WINEDEBUG := -all
test-wine: WINDOWS := CGO_ENABLED=0 GOOS=windows GOARCH=amd64
test-wine: ## Run the Windows build under Wine (needs Debian's wine64 and binutils-mingw-w64-x86-64)
	$(WINDOWS) $(GO) build -o bin/ ./cmd/loopbook
	$(WINE) wineboot --init
	x86_64-w64-mingw32-ld --shared --entry 0 -o "$$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" \
		install/testdata/bcryptprimitives.def
	$(WINDOWS) $(GO) test -exec $(WINE) -run 'OnWindows|EndsWithTheWorker|TestCrash|Stop' ./install ./internal/pyenv ./kernel/worker
	$(WINE) bin/loopbook.exe doctor
	rm -rf bin/wine-course && $(WINE) bin/loopbook.exe init bin/wine-course
	$(WINE) bin/loopbook.exe run bin/wine-course >/dev/null

lint conformance conformance-quick test-env test-e2e: export CGO_ENABLED := 0

CHECKS := $(wildcard tutorial/exercises/*/check.py)
MYPY := MYPYPATH=internal/python .tools/test/bin/mypy --strict --python-version 3.10 --cache-dir .tools/mypy

lint: test-env ## Run golangci-lint, ruff and mypy
	if [ -x .tools/test/bin/golangci-lint ]; then .tools/test/bin/golangci-lint run; \
	else $(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION) run; fi
	.tools/test/bin/ruff check --config e2e/pyproject.toml e2e docs internal/python $(CHECKS)
	for source in internal/python/loopbook $(CHECKS); do $(MYPY) $$source || exit; done

bench: build bench-env ## Measure the kernel and the loop beside their peers
	PATH="$(CURDIR)/.tools/bench/bin:$$PATH" $(GO) run ./bench $(ARGS)
	PATH="$(CURDIR)/.tools/bench/bin:$$PATH" $(GO) test -run '^$$' -bench . ./...

classroom: build hub-env ## Run 30 learners at once on a real JupyterHub (ARGS='--learners 5')
	.tools/hub/bin/python e2e/classroom.py $(ARGS)

conformance: ## Run the Go toolchain's own test programs as cells
	$(GO) run ./internal/conformance $(ARGS)
	$(if $(ARGS),,$(GO) test ./notebooks -run CourseExports -v -export)

conformance-quick: ## Compare 50 generated notebooks with the compiler
	$(GO) run ./internal/conformance -v -n 50 generated

generate: ## Write the generated files again
	GOTOOLCHAIN=$(GO_1_26) $(GO) generate ./...

notebooks: build ## Run the course, and save its outputs in notebooks/
	scratch=$$(mktemp -d) && cp notebooks/*.ipynb "$$scratch" && \
	bin/loopbook run --inplace "$$scratch" >/dev/null && cp "$$scratch"/*.ipynb notebooks && rm -r "$$scratch"

dist: ## Build the release archives and their checksums in dist/
	rm -rf dist
	$(GO) run ./internal/cmd/dist $(PLATFORMS)

clean: ## Remove what the other targets made, but not your copy of the course
	rm -rf bin dist .tools

test-env:
	@$(MKENV) -conda 'python>=3.13 golangci-lint=$(LINT_VERSION) $(FIREFOX)' .tools/test $(LAB) \
		jupyter_kernel_test jupyter_console mypy nbclient papermill pexpect pytest ruff selenium

bench-env:
	@$(MKENV) -conda 'python=3.12 xeus-python' .tools/bench ipykernel uvloop

hub-env:
	@$(MKENV) .tools/hub $(LAB) 'jupyterhub>=5.3,<6' psutil requests websocket-client
