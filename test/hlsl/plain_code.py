"""Sets Kiln's own lexing of plain code beside Clang's, over seeded runs of awkward characters.

    plain_code.py FOLDER SEEDS

Under -flegacy-macro-expansion Clang reads every token, and without pasting that changes nothing else.
"""
import random
import subprocess
import sys
from pathlib import Path

PIECES = [
    *"()[]{},;~?.:!=*/%^+-&|<>" * 3,
    *[" ", " ", " ", "\n", "\n", "\t", "\r\n", "\r", "\f", "\\\n", "\\ \n", "\\", "$", "@", "\u00e9", "\0"],
    *["a", "b1", "_c", "e", "p", "L", "u8", "R", "x", "if", "true", "and", "new", "defined", "float4", "ONE", "CALL"],
    *["__LINE__", "_Pragma", "0", "1", "0x", "1e", ".5", "2.f", "1.xx", "0x1p", '"s"', "'c'", '"', "'", "??/", "??="],
    *["/*", "*/", "/* c */", "// c", "//\n", "/**/", "/*/", "<<<<<<< a", ">>>>>>> b", "====", "->", "...", "<:", "%:"],
    *["\n#define x 7\n", "\n#undef ONE\n", "\n/**/ #if ONE\na\n#endif\n", "\n#pragma GCC poison b1\n", " # "],
]

folder, seeds = Path(sys.argv[1]), int(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
printed = 0
for seed in range(seeds):
    rng = random.Random(seed)
    pieces = rng.sample(PIECES, rng.choice([4, 10, 40])) + ["a", " "]
    text = "#define ONE 1\n#define CALL(n) [n]\n" + "".join(rng.choices(pieces, k=120)) + rng.choice(["", "\n*/\n"])
    (folder / "soup.hlsl").write_bytes(text.encode())
    ours, clangs = (
        subprocess.run(["kiln", "compile", "soup.hlsl", "-t", "dxil", "-P", *more], cwd=folder, capture_output=True)
        for more in ([], ["-flegacy-macro-expansion"])
    )
    assert ours.returncode in (0, 1), f"seed {seed} crashes"
    assert (ours.stdout, ours.stderr) == (clangs.stdout, clangs.stderr), f"seed {seed} differs"
    printed += bool(ours.stdout)
assert printed > seeds / 2, f"only {printed} gave tokens"
