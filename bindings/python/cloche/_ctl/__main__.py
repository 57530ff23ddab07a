import sys

from cloche._ctl import main

sys.exit(main())
