"""`python -m coclpy` is the `coclpy` command."""

import sys

from coclpy.cli.main import main

sys.exit(main())
