"""`python -m sparselife` is the `sparselife` command."""

import sys

from sparselife.cli import main

if __name__ == "__main__":
    sys.exit(main())
