# For a tag such as v0.2.0: tests it, and drafts a release with the command and a wheel for each platform.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          # What is built in these containers runs on any Linux with glibc 2.28 or later.
          - { name: linux-x86_64, runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { name: macos-x86_64, runner: macos-15-intel }
          - { name: macos-aarch64, runner: macos-15 }
          - { name: windows-x86_64, runner: windows-2025, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    env:
      PACKAGE: mazemill-${{ github.ref_name }}-${{ matrix.name }}
      PROGRAM: target/release/mazemill${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - if: ${{ matrix.container }}
        name: Find Python and rustup in the container
        run: |
          curl --proto =https --silent --show-error --fail https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          printf '%s\n' /opt/python/cp313-cp313/bin "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Build the command
        run: |
          cargo build --locked --release
          test "$("$PROGRAM" --version)" = "mazemill ${GITHUB_REF_NAME#v}"
          "$PROGRAM" solve data/sample.txt
          mkdir dist "$PACKAGE"
          cp -R "$PROGRAM" ./*.md LICENSE-* data docs examples "$PACKAGE"
          python -m ${{ matrix.suffix && 'zipfile -c "dist/$PACKAGE.zip"' || 'tarfile -c "dist/$PACKAGE.tar.gz"' }} "$PACKAGE"
      - name: Build the wheel
        run: |
          python -m pip install 'maturin>=1.9.4,<2'
          maturin build --release --out dist
          python -m pip install dist/*.whl
          python -c 'import mazemill; assert mazemill.solve("S.T") == 2'
      - if: matrix.name == 'macos-aarch64'
        name: Pack the source, once for all platforms
        run: maturin sdist --out dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.name }}
          path: dist
          if-no-files-found: error

  draft:
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
