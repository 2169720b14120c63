name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: Node ${{ matrix.node }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v4
        with:
          # The package check installs from this clone, and git cannot mirror a shallow one in full.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        # Ubuntu keeps user namespaces, which bubblewrap needs, from ordinary users.
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 && bash .ci/run
      - if: runner.os != 'Linux'
        # Without CI set, the tests of services that only Linux is given skip and say so.
        run: CI= bash .ci/run
        shell: bash
