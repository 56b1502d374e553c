"""Checks that all that a stored JSON file says is in a new one: still_holds.py STORED NEW.

The new one may have more keys, and more items in a list.
"""

import json
import sys


def holds(stored, new):
    if isinstance(stored, dict):
        return isinstance(new, dict) and all(key in new and holds(value, new[key]) for key, value in stored.items())
    if isinstance(stored, list):
        rest = iter(new)
        return all(any(holds(item, candidate) for candidate in rest) for item in stored)
    return stored == new


def read(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)


if not holds(read(sys.argv[1]), read(sys.argv[2])):
    sys.exit(f"{sys.argv[2]} no longer says what {sys.argv[1]} does")
