import sys

from recursionlib.cli import main

sys.exit(main())
