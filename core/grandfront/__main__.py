import sys

from grandfront.cli import main

sys.exit(main())
