# The flagship and the quick tests on Linux, macOS and Windows. Checked with actionlint; not yet run on GitHub.
name: systems

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: requirements/*.txt
      - name: Install the OpenMP library that XGBoost needs
        if: runner.os == 'macOS'
        run: brew install libomp
      - run: python make.py run
      - run: python make.py test
