# A tag such as v0.2.0 builds the three packages, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04 }
          - { system: windows, runner: ubuntu-24.04 }
          - { system: macos, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the crate's version
        if: github.ref_type == 'tag'
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: scripts/package ${{ matrix.system }}
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.system }}
          path: target/package/dist/*
          if-no-files-found: error

  start:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04, unpack: tar -xf, program: bin/millrace }
          - { system: windows, runner: windows-2025, unpack: 7z x, program: millrace.exe }
          - { system: macos, runner: macos-15, unpack: unzip -q, program: Millrace.app/Contents/MacOS/millrace }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: ${{ matrix.system }}
      - name: Start the program on its own system
        shell: bash
        run: |
          ${{ matrix.unpack }} millrace-*
          cd millrace-*/
          ./${{ matrix.program }} scenes

  release:
    if: github.ref_type == 'tag'
    needs: start
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - run: sha256sum millrace-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --title "Millrace ${GITHUB_REF_NAME#v}" --notes "See CHANGELOG.md." millrace-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
