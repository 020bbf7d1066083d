"""Imports the modules that its arguments name."""

import importlib
import sys

for name in sys.argv[1:]:
    importlib.import_module(name)
