"""The command line that the comparisons of seeded programs share."""
import argparse
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))
from ways import DEVICE_OPTIONS

SECONDS_ALLOWED = 120


def output_of(command):
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_ALLOWED, check=False)
    except subprocess.TimeoutExpired:
        return "no answer"
    return done.stderr if done.returncode else done.stdout


def check_seeds(description, check):
    """`check(seed, folder, devices, levels)` returns whether all runs agree, or None if no device can run the seed."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many seeds")
    parser.add_argument("--on", default=",".join(DEVICE_OPTIONS), help="some of %(default)s")
    parser.add_argument("--levels", default="0,3", help="optimization levels (default %(default)s)")
    parser.add_argument("--folder", type=Path, default=Path("."), help="where programs are written")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    levels = [f"-O{level}" for level in options.levels.split(",")]
    seeds = range(options.first, options.first + options.count)
    results = [check(seed, options.folder, options.on.split(","), levels) for seed in seeds]
    print(f"{results.count(True)} of {len(results) - results.count(None)} programs agree")
    return 0 if True in results and False not in results else 1
