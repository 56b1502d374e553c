"""Compares what a debugger shows with what a source says that it must.

A comment after a store to a buffer tells what is to be seen there, once for each time that it is reached:

    // SEE inner outer: n=5 pair=1,? cone.axis=1,2,3 ~dead=7 !gone

The calls come first. A value lists its scalars, and `?` is any. Optimized code may lose a variable with `~`, but
never show it wrong. A variable with `!` must be out of scope. Unoptimized code must stop at a line that ends
with `// STEP`.
"""
import re
import sys
from collections import defaultdict

WORK_ITEM = 5


def expectations(path):
    """For each line, a list of (calls, words)."""
    expected, line = defaultdict(list), 0
    with open(path, encoding="utf-8") as file:
        for number, text in enumerate(file, 1):
            found = re.match(r"\s*// SEE ([\w ]+):(.*)", text)
            if found:
                expected[line].append((found[1].split(), found[2].split()))
            else:
                line = number
    assert expected
    return expected


def flatten(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [scalar for part in value for scalar in flatten(part)] if isinstance(value, list) else [value]


def problem_with(word, variables, is_optimized):
    name, _, numbers = word.lstrip("~!").partition("=")
    first, *members = name.split(".")
    may_be_lost = is_optimized and word[0] == "~"
    if word[0] == "!":
        return first in variables and "it is in scope"
    if first not in variables:
        return not may_be_lost and "it is not there"
    value = variables[first]
    for member in members:
        value = value and value[member]
    shown, wanted = flatten(value), numbers.split(",")
    if may_be_lost and shown == [None]:
        return None
    agrees = len(shown) == len(wanted) and all(
        number == "?" or scalar == float(number) or (scalar is None and may_be_lost)
        for scalar, number in zip(shown, wanted)
    )
    return not agrees and f"it is {shown}"


def missed_statements(path, lines):
    with open(path, encoding="utf-8") as file:
        wanted = [number for number, text in enumerate(file, 1) if text.rstrip().endswith("// STEP")]
    return [f"{line}: no instruction to stop at" for line in wanted if line not in lines]


def compare(path, stops, is_optimized, lines=None):
    """A stop is a line, the calls, and the variables: numbers, lists and dicts, with None for what is unknown."""
    expected, problems, count = expectations(path), [], 0
    for line, calls, variables in stops:
        if line not in expected:
            continue
        if not expected[line]:
            problems.append(f"{line}: reached too often")
            continue
        wanted_calls, words = expected[line].pop(0)
        if list(dict.fromkeys(calls)) != wanted_calls:  # Clang wraps a kernel in a function of its name
            problems.append(f"{line}: the calls are {calls}")
        found = [(word, problem_with(word, variables, is_optimized)) for word in words]
        problems += [f"{line}: {word}: {problem}" for word, problem in found if problem]
        count += len(words)
    problems += [f"{line}: not reached" for line, left in expected.items() if left]
    if lines and not is_optimized:
        problems += missed_statements(path, lines)
    print("\n".join(problems) or f"{count} variables agree")
    sys.exit(bool(problems))
