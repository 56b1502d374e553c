"""Makes each fuzz target's seeds from the tests and samples: seeds.py KILN FOLDER"""
import hashlib
import re
import subprocess
import sys
from pathlib import Path

LONGEST_SEED = 16384

kiln, folder = sys.argv[1], Path(sys.argv[2])
root = Path(__file__).resolve().parents[2]


def add(target, content):
    content = content.encode() if isinstance(content, str) else content
    (folder / target).mkdir(parents=True, exist_ok=True)
    (folder / target / hashlib.sha1(content).hexdigest()).write_bytes(content)


def add_output(target, text, *options):
    result = subprocess.run([kiln, "compile", "-", *options, "-o", "-"], input=text.encode(), capture_output=True)
    code = result.stdout if target == "spirv" else re.sub(rb"^;.*\n", b"", result.stdout, flags=re.M)
    if result.returncode == 0 and len(code) <= LONGEST_SEED:
        add(target, code)


def add_saved_ir(text, *options):
    for level in ("-O0", "-O3"):
        add_output("saved_ir", text, "-t", "llvm", level, *options)


def add_shader(text):
    code = re.sub(r"^\s*//.*\n", "", text, flags=re.M)
    for stage, entry in set(re.findall(r"-T ?(\w+)_6_\d(?: -E (\w+))?", whole) or [("cs", ""), ("lib", "")]):
        source = f"// {stage}\n" + (f"#define {entry} main\n" if entry else "") + code
        add("hlsl", source)
        add("hlsl", source + "\n")
        add_saved_ir(source, f"-T{stage}_6_8", "-enable-16bit-types")
        for level in ("-O0", "-O3") if stage != "lib" else ():
            add_output("spirv", source, "-t", "spirv", level, f"-T{stage}_6_8", "-enable-16bit-types")
        for model in ("6_2", "6_8") if stage != "lib" else ():
            add_output("dxil", source, "-t", "dxil", "-S", f"-T{stage}_{model}", "-enable-16bit-types")


for path in sorted([*root.glob("test/**/*"), *root.glob("samples/**/*")]):
    if path.suffix not in (".hlsl", ".cl", ".test", ".cfg"):
        continue
    whole = path.read_text(errors="replace")
    pieces = re.split(r"^(?:#|//)--- *(.+)\n", whole, flags=re.M)
    for name, text in [(path.name, pieces[0]), *zip(pieces[1::2], pieces[2::2])]:
        if name.endswith(".hlsl"):
            add_shader(text)
        elif name.endswith(".cl"):
            add_saved_ir(text, "-x", "cl", "-cl-std=CL3.0")
        elif name.endswith((".yaml", ".cfg")):
            add("job" if name.endswith(".yaml") else "manifest", text)
    for signature in re.findall(r'(?:RootSignature\(|#define \w+ )((?:\s*\\?\s*"[^"]*")+)', whole):
        add("root_signature", re.sub(r'["\\\n]', "", signature))
    for value in re.findall(r"--arg '?\w+=([^ '\n]+)", whole):
        add("data", value)
    for line in re.findall(r"kiln (?:compile|dxc) \S+ (-[^|&>\n]*)", whole):
        add("options", re.sub(r" -o \S+", "", line).strip())

for options in re.findall(r"^\| `(-[^`]*)`", (root / "docs" / "options.md").read_text(), re.M):
    for target in ("dxil", "spirv"):
        add("options", f"-t {target} -T cs_6_2 {options.split()[0]} 1 2")
        add("options", f"-t {target} -T cs_6_2 {options.split()[0]}")
for options in ([], ["-Zi"], ["-Qstrip_reflect"]):
    add(
        "container",
        subprocess.check_output(
            [kiln, "compile", root / "samples" / "matmul.hlsl", "-t", "dxil", "-T", "cs_6_0", *options, "-o", "-"]
        ),
    )
for extension in ("npy", "png"):
    picture = folder / f"picture.{extension}"
    subprocess.check_call(
        [
            kiln,
            "run",
            root / "samples" / "edges.hlsl",
            "-E",
            "paint",
            "--global",
            "8,8",
            "--arg",
            "Result=zeros:4x2",
            "--save",
            f"Result={picture}",
        ]
    )
    add("data", picture.read_bytes())
