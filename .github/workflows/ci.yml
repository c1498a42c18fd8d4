name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  ONNXRUNTIME_NODE_INSTALL: skip

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - if: runner.os == 'Linux'
        # Chromium's sandbox and the tests of full disks need user namespaces.
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'Windows'
        run: choco install -y ffmpeg dejavufonts
      - if: runner.os == 'macOS'
        run: brew install ffmpeg font-dejavu
      - run: npm run lint
      - run: npm test
      - run: npm run test:slow

  training:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - uses: mamba-org/setup-micromamba@v2
      - run: micromamba create -y -p "$PWD/.venv" -f models/environment.yml
      - run: .venv/bin/ruff check . && .venv/bin/ruff format --check . && .venv/bin/mypy
      - run: .venv/bin/pytest -q
