name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  archives:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      # The newest patch release. With go-version-file it would be the oldest that go.mod allows.
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          check-latest: true
      - run: make dist
        env:
          VERSION: ${{ github.ref_name }}
      - run: gh release create "$TAG" --draft --generate-notes dist/*
        env:
          TAG: ${{ github.ref_name }}
          GH_TOKEN: ${{ github.token }}
