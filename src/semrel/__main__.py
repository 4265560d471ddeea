import sys

from semrel.cli import main

sys.exit(main())
