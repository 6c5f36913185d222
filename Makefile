# Without cgo, the command, the tests and the stand-ins share one build cache.
export CGO_ENABLED := 0
export SCENARIO

WITH_ENGINE := hack/with-engine
# Clusters at a time in the end-to-end tests.
PROCS ?= 2

.DEFAULT_GOAL := help
.PHONY: help build repro test unit e2e lint docs fixtures

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Write bin/repro
	go build -o bin/repro ./cmd/repro

repro: build ## Run a scenario on kind: make repro SCENARIO=harvester-cloud-config
	@test -n "$$SCENARIO" || { echo "Name a scenario, as in SCENARIO=harvester-cloud-config. 'bin/repro list' has them all." >&2; exit 2; }
	@$(WITH_ENGINE) bin/repro run "$$SCENARIO"
