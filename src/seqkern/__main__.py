import sys

from seqkern.cli.main import main

sys.exit(main())
