"""The rows of Kiln's tables, as list_intrinsics and list_options print them."""
import subprocess


def rows_of(program, *kinds):
    """The names of each row of those kinds, and the names of its values."""
    lines = subprocess.run([program], capture_output=True, text=True, check=True).stdout.splitlines()
    rows = [line.split("\t") for line in lines]
    return [(names.split(), values.split()) for kind, names, values in rows if kind in kinds]
