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
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow several clusters at a time
        run: sudo sysctl fs.inotify.max_user_instances=1024
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: artifacts
          path: artifacts

  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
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
      - if: failure()
        uses: actions/upload-artifact@v4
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
      - uses: actions/checkout@v4
      - name: Allow several clusters at a time
        run: sudo sysctl fs.inotify.max_user_instances=1024
      - name: Read the founding scenarios from the Makefile
        id: founding
        run: |
          make --silent --file Makefile --file - founding >>"$GITHUB_OUTPUT" <<'EOF'
          founding: ; @printf '%s\n' 'names<<END' $(FOUNDING) END
          EOF
      - uses: ./
        with:
          command: run
          scenarios: ${{ steps.founding.outputs.names }}
          kubernetes: ${{ matrix.kubernetes }}
          shard: ${{ matrix.shard }}/2
          parallel: 2
          junit: artifacts/reports/matrix.xml
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: artifacts-${{ matrix.kubernetes }}-${{ matrix.shard }}
          path: artifacts
