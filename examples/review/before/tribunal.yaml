checks:
  tests: python3 -m unittest
