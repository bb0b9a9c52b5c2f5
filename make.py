"""Set up an environment with the pinned versions, and use it. This works on every system, without `make`.

python make.py run                 the flagship recipe, then the leaderboard
python make.py test [ARGUMENTS]    the quick tests; pytest gets the arguments
python make.py install run|dev     only set up, from requirements/run.txt or requirements/dev.txt

The environment is .venv, or the folder that the variable VENV names.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / os.environ.get("VENV", ".venv")
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def call(*command, **options):
    status = subprocess.call(list(map(str, command)), cwd=ROOT, **options)
    if status:
        sys.exit(status)


def install(lock):
    pins, stamp = ROOT / "requirements" / f"{lock}.txt", VENV / f"{lock}.stamp"
    if not PYTHON.exists():
        if not (3, 11) <= sys.version_info < (3, 15):
            sys.exit(
                f"pdbench needs Python 3.11 to 3.14, and this is {sys.version.split()[0]}. Name another: "
                + ("py -3.13 make.py run" if sys.platform == "win32" else "make run PYTHON=python3.13")
            )
        call(sys.executable, "-m", "venv", VENV)
    changed = max(file.stat().st_mtime for file in (pins, ROOT / "pyproject.toml"))
    if not stamp.exists() or stamp.stat().st_mtime < changed:
        print(f"Installing {pins.relative_to(ROOT)} into {VENV}.", file=sys.stderr, flush=True)
        quiet = ("--quiet", "--disable-pip-version-check")
        call(PYTHON, "-m", "pip", "install", *quiet, "--no-deps", "-r", pins, "-e", ".")
        stamp.touch()


def run():
    install("run")
    call(PYTHON, "-m", "pdbench", "run", "recipes/hybrid_lstm_gru.yaml", stdout=subprocess.DEVNULL)
    call(PYTHON, "-m", "pdbench", "leaderboard")


def test(arguments):
    install("dev")
    quick = ("-n", "2", "--dist", "loadfile", "-m", "not slow")
    # The tests read and write their files as UTF-8, which is not the default on Windows.
    call(PYTHON, "-m", "pytest", *quick, *arguments, env=dict(os.environ, PYTHONUTF8="1"))


def main(arguments):
    if arguments == ["run"]:
        run()
    elif arguments[:1] == ["test"]:
        test(arguments[1:])
    elif arguments in (["install", "run"], ["install", "dev"]):
        install(arguments[1])
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
