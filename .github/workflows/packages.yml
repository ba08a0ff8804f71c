# Builds every package, on the oldest Debian that they are to run on. actionlint checks this file, but it
# has never run on a forge.
name: Packages

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.kind || 'deb' }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # The first is the Debian package, with the page. The last has the add-on for Godot too.
        kind: ["", linux, python, npm, windows]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ./dev package "$KIND"
        env:
          KIND: ${{ matrix.kind }}
      - uses: actions/upload-artifact@v4
        with:
          name: karst-${{ matrix.kind || 'deb' }}
          path: |
            build/*.deb
            build/packages
          if-no-files-found: error
