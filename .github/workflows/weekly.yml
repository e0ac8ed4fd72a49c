# No pins, on the newest Python and on Binder's: the chapters' stored outputs must hold there too.
name: Newest dependencies

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        python: ["3.x", "3.14"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      # The runner has Chromium. Ubuntu 24.04 denies bubblewrap the namespaces that it needs.
      - name: Install the grader's sandbox, and R for the page on other tools
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends bubblewrap r-cran-factominer
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test PINS=
      - name: List the versions
        if: always()
        run: .venv/bin/python -m pip list
