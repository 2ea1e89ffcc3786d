# Builds the addon on each platform, packs one tarball with all of them, and tries it on each.
# A tag such as v1.2.3 also publishes it.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  addon:
    strategy:
      matrix:
        # The older Ubuntu gives an addon that loads with an older glibc.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup default stable
      - run: node scripts/addon.js
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.os }}
          path: dist/native/*.node
          if-no-files-found: error

  pack:
    needs: addon
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm run build
      - uses: actions/download-artifact@v5
        with:
          pattern: addon-*
          merge-multiple: true
          path: dist/native
      # Building again would remove the other platforms' addons.
      - run: npm pkg delete scripts.prepare && npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: hushset-*.tgz
          if-no-files-found: error

  try:
    needs: pack
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - run: |
          npm init --yes
          npm install --ignore-scripts ./hushset-*.tgz
          seq 1 50000 > mine.txt
          seq 30001 90000 > theirs.txt
          for engine in native wasm; do
            test "$(npx --no hushset intersect mine.txt theirs.txt --engine "$engine")" = "$(seq 30001 50000)"
            test "$(npx --no hushset cardinality mine.txt theirs.txt --engine "$engine" --protocol dh)" = 20000
          done

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      # For npm's trusted publishing, which needs no stored token.
      id-token: write
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - run: npm publish "./hushset-${GITHUB_REF_NAME#v}.tgz"
