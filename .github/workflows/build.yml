name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, name: linux-x86_64, test: .ci/run, files: shaderfx libshaderfx.so }
          - { system: macos-15, name: macos-arm64, test: .ci/test-portable, files: shaderfx libshaderfx.dylib }
          - { system: windows-2025, name: windows-x86_64, test: .ci/test-portable, files: shaderfx.exe shaderfx.dll }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version-file: .node-version
      - run: rustup toolchain install 1.100 --profile default --no-self-update && rustup default 1.100
      - run: ${{ matrix.test }}
      - run: cargo build --release --locked
      - run: tar -czf shaderfx-${{ matrix.name }}.tar.gz LICENSE LICENSE-0BSD -C target/release ${{ matrix.files }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: shaderfx-*.tar.gz

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" shaderfx-*.tar.gz --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
