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
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make dist
        env:
          VERSION: ${{ github.ref_name }}
      - run: gh release create "$TAG" --draft --generate-notes dist/*
        env:
          TAG: ${{ github.ref_name }}
          GH_TOKEN: ${{ github.token }}
