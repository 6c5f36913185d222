name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # The runner has Docker, so the clusters boot from the official kindest/node image.
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          check-latest: true
      - name: Allow several clusters at a time
        run: sudo sysctl fs.inotify.max_user_instances=1024
      # This job installs nothing else, which shows that Go, make and one engine are enough.
      - run: make test
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: artifacts
          path: artifacts

  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          check-latest: true
      - uses: mamba-org/setup-micromamba@v3
      - run: make lint

  test-extra:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          check-latest: true
      - uses: mamba-org/setup-micromamba@v3
      - name: Allow several clusters at a time
        run: sudo sysctl fs.inotify.max_user_instances=1024
      # kind may refuse rootless podman. Unlike 'sudo podman', a client of root's service
      # writes files that this user owns, and can be killed by this user.
      - name: Use rootful podman
        env:
          SOCKET: /run/rootful-podman.sock
        run: |
          sudo systemd-run --unit=rootful-podman --property=Delegate=yes --property=KillMode=process \
            --socket-property=ListenStream="$SOCKET" --socket-property=SocketUser="$USER" --socket-property=SocketMode=0600 \
            "$(command -v podman)" system service --time=0
          export CONTAINER_HOST=unix://$SOCKET
          test "$(podman info --format '{{.Host.Security.Rootless}}')" = false
          echo "CONTAINER_HOST=$CONTAINER_HOST" >>"$GITHUB_ENV"
      - run: make test-extra
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: artifacts-extra
          path: artifacts

  real:
    # Only this job pulls the providers' published images.
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          check-latest: true
      - name: Allow several clusters at a time
        run: sudo sysctl fs.inotify.max_user_instances=1024
      - run: make real
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: artifacts-real
          path: artifacts

  installs:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # 'go install' clones this checkout, and works out a version from its history.
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          check-latest: true
      - name: Put the commit on a branch, where 'go install' looks for it
        run: git branch --force try-installs
      - run: make installs

  compile:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: windows, arch: amd64}
          - {os: darwin, arch: arm64}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          check-latest: true
      - run: go build -o bin/ ./cmd/repro
        env:
          CGO_ENABLED: "0"
          GOOS: ${{ matrix.os }}
          GOARCH: ${{ matrix.arch }}

  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - name: Check the manifests
        uses: ./
        with:
          manifests: scenarios/healthy/ccm.yaml
          sarif: artifacts/reports/check.sarif
      - name: Boot them
        uses: ./
        with:
          command: run
          manifests: scenarios/healthy/ccm.yaml
          junit: artifacts/reports/manifests.xml
      - name: Write a report to diagnose
        run: |
          printf '%s\n' '$ kubectl -n kube-system logs deploy/cloud-controller-manager' 'Error: unknown flag: --port' >"$RUNNER_TEMP/report.txt"
      - name: Diagnose it
        id: diagnose
        uses: ./
        with:
          command: diagnose
          files: ${{ runner.temp }}/report.txt
      - name: Check the outputs
        env:
          CAUSE: ${{ steps.diagnose.outputs.cause }}
          MARKDOWN: ${{ steps.diagnose.outputs.markdown }}
        run: test "$CAUSE" = unknown-flag && test -s "$MARKDOWN"
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: artifacts-action
          path: artifacts

  matrix:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        kubernetes: [1.34.3, 1.33.4, 1.31.4]
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v7
      - name: Allow several clusters at a time
        run: sudo sysctl fs.inotify.max_user_instances=1024
      - name: Read the scenarios from the Makefile
        id: scenario-names
        run: |
          make --silent --file Makefile --file - scenario-names >>"$GITHUB_OUTPUT" <<'EOF'
          scenario-names: ; @printf '%s\n' 'names<<END' $(MATRIX) END
          EOF
      - uses: ./
        with:
          command: run
          scenarios: ${{ steps.scenario-names.outputs.names }}
          kubernetes: ${{ matrix.kubernetes }}
          shard: ${{ matrix.shard }}/2
          parallel: 2
          junit: artifacts/reports/matrix.xml
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: artifacts-${{ matrix.kubernetes }}-${{ matrix.shard }}
          path: artifacts
