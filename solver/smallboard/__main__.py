"""``python -m smallboard`` is the ``smallboard`` command."""

import sys

from smallboard.cli import main

if __name__ == "__main__":
    sys.exit(main())
