name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make lint test-scripts
  test:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      # What `make test` does, since Windows has no make.
      - run: python -m pip install --constraint constraints.txt --editable ".[test]"
      - run: python -m pytest --nbval --numprocesses 2 --dist loadscope --no-loadscope-reorder
      - run: python -m pytest --numprocesses 2 tests/install/test_released_notebooks.py
