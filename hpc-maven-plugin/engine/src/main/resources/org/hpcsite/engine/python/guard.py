"""Keeps Python from caching bytecode in this tree, which must stay as its manifest describes it."""

import os
from importlib.machinery import SourceFileLoader

_TREE = os.path.realpath(os.path.join(__file__, "..", "..", "..", "..")) + os.sep
_set_data = SourceFileLoader.set_data


def _set_data_elsewhere(self, path, *arguments, **keywords):
    if not os.path.realpath(path).startswith(_TREE):
        _set_data(self, path, *arguments, **keywords)


SourceFileLoader.set_data = _set_data_elsewhere
