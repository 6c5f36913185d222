# Without cgo, the command, the tests and the stand-ins share one build cache.
export CGO_ENABLED := 0
export SCENARIO FOCUS

WITH_ENGINE := hack/with-engine
# Clusters at a time in the end-to-end tests.
PROCS ?= 3
ROUNDS ?= 5
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
KUBERNETES ?= 1.34.3 1.33.4 1.31.4
# The scenarios that follow a public report, and those of a sound cluster.
MATRIX_FILES = $(shell grep -l '^followsReport: true' scenarios/*/scenario.yaml; grep -L '^faults:' scenarios/*/scenario.yaml)
MATRIX = $(patsubst scenarios/%/scenario.yaml,%,$(MATRIX_FILES))
WITH_REAL = $(patsubst scenarios/%/scenario.yaml,%,$(shell grep -l '^real:' scenarios/*/scenario.yaml))
# This list is fixed, so that the figures of two builds can be compared.
BENCH_SCENARIOS := harvester-cloud-config harvester-cloud-config-path machine-controller-false-success hetzner-feature-gate healthy
# These two have the same fault, so that they differ in little but the controller.
BENCH_PAIR := -real aws-permission-denied -stand-in cloud-permission-denied
REPORTS := artifacts/reports
FIXTURES := harness/internal/fixtures/recorded
GOTESTSUM := go run gotest.tools/gotestsum@v1.13.0 --format-hide-empty-pkg
GINKGO := go tool ginkgo run --procs=$(PROCS) --timeout=80m --fail-on-empty --fail-on-pending --silence-skips --no-color --output-dir=$(REPORTS)
SPECS := bin/e2e.test -- -checkout="$$PWD"

.DEFAULT_GOAL := help
.PHONY: help build repro test test-extra unit e2e suites providers test-helm test-helm-release test-podman test-docker-29 matrix real replays accuracy lint bench bench-diagnose dist installs docs fixtures

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-15s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Write bin/repro
	hack/build -o bin/repro ./cmd/repro

repro: build ## Run a scenario on kind: make repro SCENARIO=harvester-cloud-config; REAL=1 adds --real
	@test -n "$$SCENARIO" || { echo "Name a scenario, as in SCENARIO=harvester-cloud-config. 'bin/repro list' has them all." >&2; exit 2; }
	@$(WITH_ENGINE) bin/repro run $(if $(REAL),--real) "$$SCENARIO"

test: ## Run the unit tests, and then every scenario and the command on kind
	@status=0; $(MAKE) unit || status=1; $(MAKE) e2e || status=1; exit $$status

unit: ## Run the tests that need no engine
	$(GOTESTSUM) --junitfile $(REPORTS)/unit.xml -- -parallel 8 $$(go list ./... | grep -v '/e2e$$')
	cd images/providers/aws && $(GOTESTSUM) --junitfile $(CURDIR)/$(REPORTS)/aws-sdk.xml -- -count=1 -vet=off .

e2e: suites providers ## Run the tests on kind; FOCUS=text picks some
	$(WITH_ENGINE) $(GINKGO) --focus="$$FOCUS" --label-filter='!helm' --junit-report=e2e.xml $(SPECS)

# These are compiled first, because nothing can be downloaded on the private engine's network.
suites: build
	go tool ginkgo build -o bin/e2e.test ./e2e
	GOOS=linux go build -ldflags="-s -w" -o bin/own-ccm ./images/ccm
	GOOS=linux go build -ldflags="-s -w" -o bin/listener ./e2e/listener
	go test -c -tags engine -o bin/engine.test ./harness/internal/lab/host/engine
	go -C e2e/example test -c -o ../../bin/example.test

# This only fills Go's build cache, so that the first aws-… scenario does not compile for minutes beside other clusters.
providers:
	GOOS=linux go -C images/providers/aws list -export tool >/dev/null

test-extra: ## Run the tests that need Helm, podman or Docker 29's client, which come from conda-forge
	@$(MAKE) --keep-going test-helm test-helm-release test-podman test-docker-29

test-helm:
	helm=$$(hack/tools kubernetes-helm=4.2.0) && PATH=$$helm:$$PATH $(GOTESTSUM) --junitfile $(REPORTS)/helm.xml -- \
		-tags helm -run TestHelm $(addprefix ./harness/internal/triage/,check/... chartvalues source)

test-helm-release: suites
	helm=$$(hack/tools kubernetes-helm=4.2.0) && jq=$$(hack/tools jq=1.8.2) && PATH=$$helm:$$jq:$$PATH $(WITH_ENGINE) \
		$(GINKGO) --label-filter=helm --junit-report=helm-release.xml $(SPECS)

test-podman: suites
	REPRO_ENGINE=podman $(WITH_ENGINE) $(GINKGO) --label-filter=engine --junit-report=podman.xml $(SPECS) -client=podman

test-docker-29: suites
	client=$$(hack/tools docker-cli=29.5.2) && REPRO_ENGINE=docker $(WITH_ENGINE) sh -c 'PATH=$$0:$$PATH exec "$$@"' "$$client" \
		$(GINKGO) --label-filter=engine --junit-report=docker-29.xml $(SPECS) -client='version 29\.'

matrix: build ## Run the scenarios of public reports and of sound clusters on each tested Kubernetes; KUBERNETES=1.31.4 picks one
	@status=0; for version in $(KUBERNETES); do \
		$(WITH_ENGINE) bin/repro run --kubernetes "$$version" --parallel 2 --junit "$(REPORTS)/matrix-$$version.xml" $(MATRIX) || status=1; \
	done; exit $$status

real: build ## Run every scenario that has a real section with the providers' published images, which the engine has to pull or hold
	$(WITH_ENGINE) bin/repro run --real --parallel 2 --junit $(REPORTS)/real.xml $(WITH_REAL)

replays: build ## Replay the first recording of every scenario whose cause can be replayed
	rm -rf artifacts/replays
	@for recording in $(FIXTURES)/*.1.json.gz; do \
		bin/repro replay --dry-run --export "artifacts/replays/$$(basename "$$recording" .1.json.gz)" "$$recording" >/dev/null 2>&1 || [ $$? = 3 ] || exit; \
	done
	$(WITH_ENGINE) bin/repro run --parallel 2 --junit $(REPORTS)/replays.xml artifacts/replays/*

accuracy: ## Score 'repro diagnose' on the labelled public reports
	@go run ./harness/internal/triage/accuracy harness/internal/fixtures/reports/*/

lint: ## Run go vet, golangci-lint, shellcheck and actionlint
	hack/lint

bench: build ## Time 'repro run' against a script of kind and kubectl, and AWS's controller against the stand-in
	go build -o bin/bench ./harness/internal/lab/bench
	go build -o bin/by-hand/kind sigs.k8s.io/kind
	@kubectl=$$(hack/tools kubernetes-client=1.34.3) && PATH=$$PWD/bin/by-hand:$$kubectl:$$PATH $(WITH_ENGINE) bin/bench -rounds $(ROUNDS) $(BENCH_PAIR) "$$PWD/hack/by-hand" bin/repro $(BENCH_SCENARIOS)

bench-diagnose: ## Time 'repro diagnose' on dumps and logs of three sizes
	go test ./harness/cli -run '^$$' -bench . -benchtime 5x

dist: ## Write archives and checksums to dist/; PLATFORMS=linux/amd64 picks one
	hack/dist $(PLATFORMS)

installs: ## Run a scenario from an unpacked archive, and from 'go install'
	hack/try-installs

docs: ## Generate the tables of scenarios and causes, and the scenario's schema
	go test ./harness/internal/lab/report -run TestGeneratedDocs -update

fixtures: build ## Record the unit tests' snapshots on kind, of every scenario or of SCENARIO=name
	rm -rf artifacts/fixtures
	$(WITH_ENGINE) bin/repro run "$${SCENARIO:---all}" --record artifacts/fixtures
	find $(FIXTURES) -name "$${SCENARIO:-*}.*" -delete
	mv artifacts/fixtures/* $(FIXTURES)
