# Runs the release gate on every pushed tag, however the tag was made.
name: Release gate

on:
  push:
    tags: ["**"]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # SETUP
      - run: sh scripts/release-gate.sh
        env:
          HANDHOLD_TAG: ${{ github.ref_name }}
