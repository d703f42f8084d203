"""What the clshutdown program runs for `report` and `repro`.

An old Python must be able to parse this file, in order to say that it is too old.
"""
import os
import sys

if sys.hexversion < 0x030B0000:
    sys.stderr.write(
        "clshutdown: this command needs Python 3.11 or later, and {} is {}.{}. "
        "Name another Python in CLSHUTDOWN_PYTHON\n".format(sys.executable, *sys.version_info[:2]))
    sys.exit(125)

from clshutdown.cli import main

sys.path.insert(1, os.path.join(os.path.dirname(__file__), os.pardir, "reproducer", "python"))
sys.exit(main(sys.argv[1:]))
