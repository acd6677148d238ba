import sys

from fomo_kernel.cli.main import main

sys.exit(main())
