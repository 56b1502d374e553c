"""Builds set.cfg through two distcc workers on loopback, which cannot see its sources, and lets one of them go wrong.

    farm.py FAULT WORDS FOR KILN BUILD
"""
import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# What the second worker runs in place of `kiln-worker -c BATCH -o RESULTS`.
WORKS = 'exec "$KILN" worker "$@"'
FAULTS = {
    "none": WORKS,
    "lost": 'touch "$NOTES/stop"; exec sleep 600',
    # The digest of the build of Kiln starts after a short mark.
    "other-build": f'printf 12345678 | dd of="$2" bs=1 seek=20 conv=notrunc status=none; {WORKS}',
    "damage": '"$KILN" worker "$@" && printf 12345678 | dd of="$4" bs=1 seek=900 conv=notrunc status=none',
    "replay": '[ -f "$NOTES/old" ] || "$KILN" worker -c "$2" -o "$NOTES/old"; cp "$NOTES/old" "$4"',
}


def install_kiln(folder):
    """distccd drops root's rights, and may then not reach the build folder."""
    root = Path(shutil.which("kiln")).resolve().parent.parent
    for path in [root / "bin/kiln", *root.glob("libexec/kiln/*"), *root.glob("lib/libkiln*")]:
        copy = folder / path.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(path, copy, follow_symlinks=False)
        except OSError:
            shutil.copy(path, copy, follow_symlinks=False)
    return folder / "bin/kiln"


def start_worker(folder, kiln, script):
    folder.mkdir()
    folder.chmod(0o777)
    program = folder / "kiln-worker"
    program.write_text(f'#!/bin/sh\necho >> "$NOTES/batches"\n{script}\n')
    program.chmod(0o755)
    (folder / "commands").write_text(f"{program}\n")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {"DISTCC_CMDLIST": folder / "commands", "KILN": kiln, "NOTES": folder, "TMPDIR": folder}
    words = f"distccd --daemon --no-detach --listen 127.0.0.1 --allow 127.0.0.1 --port {port} --jobs 2 --log-stderr"
    daemon = subprocess.Popen(  # under a shell, as distccd cannot lead a session
        ["sh", "-c", f"{words}; exit"],
        cwd=folder,
        env={**os.environ, **settings},
        stderr=open(folder / "log", "w"),
        start_new_session=True,
    )
    while daemon.poll() is None:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return daemon, f"127.0.0.1:{port}/1"
        time.sleep(0.01)
    sys.exit(f"distccd did not start: {(folder / 'log').read_text()}")


def stop_worker(daemon):
    """The compilers have process groups of their own, but share the daemon's session."""
    for process in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(OSError):
            if os.getsid(process) == daemon.pid:
                os.kill(process, signal.SIGKILL)


def main():
    fault, *words = sys.argv[1:]
    # Not in TMPDIR, which lit makes private.
    with tempfile.TemporaryDirectory(dir="/tmp") as name, contextlib.ExitStack() as stack:
        root = Path(name)
        root.chmod(0o755)
        kiln, daemons, hosts = install_kiln(root), [], []
        for folder, script in ("sound", WORKS), ("faulty", FAULTS[fault]):
            daemon, host = start_worker(root / folder, kiln, script)
            stack.callback(stop_worker, daemon)
            daemons.append(daemon)
            hosts.insert(0, host)
        command = ["kiln", "build", "set.cfg", "--distcc", " ".join(hosts), *words]
        build = subprocess.Popen(command, env={**os.environ, "DISTCC_DIR": name})
        while build.poll() is None:
            if (root / "faulty/stop").exists() and (root / "sound/batches").exists():
                (root / "faulty/stop").unlink()
                print("stopped a worker in the middle of its batch", flush=True)
                stop_worker(daemons[1])
            time.sleep(0.01)
        busy = [folder for folder in ("sound", "faulty") if (root / folder / "batches").exists()]
        print(f"status {build.returncode}; batches went to: {' '.join(busy)}")


main()
