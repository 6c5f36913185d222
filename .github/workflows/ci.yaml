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
