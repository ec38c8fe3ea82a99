"""`python -m limo`, which is the `limo` command where that is not on the PATH."""

import sys

from limo.cli import main

if __name__ == "__main__":
    sys.exit(main())
