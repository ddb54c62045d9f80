"""`make windows`: runs the tests of the commands that need no emulator on a Windows Python.

`python -m lab.windows FOLDER [PYTEST ARGUMENT]...` keeps that Python and Wine's files in FOLDER.
The checkout is drive R:, and the tests work on drive C:, in a folder whose name has spaces.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

_ROOT = Path(__file__).parents[2]
# Later ones call on parts of Windows that Wine 8 lacks.
_PYTHON_VERSION = "3.11"
# pip picks dependencies for the system that it runs on, so those for Windows alone are named too.
_FURTHER_PACKAGES = ("colorama", "hypothesis", "hatchling", "pip")
_TESTS = (
    "basic/test_art.py",
    "basic/test_source_form.py",
    "basic/test_source_shorthand.py",
    "cli/test_basic.py",
    "cli/test_build.py",
    "cli/test_containers.py",
    "cli/test_disk.py",
    "cli/test_minify.py",
    "cli/test_project.py",
    "cli/test_release.py",
    "cli/test_renumbering_sources.py",
    "cli/test_survey.py",
    "cli/test_users_files.py",
    "cli/test_windows.py",
    "editor/language_server/test_projects.py",
    "editor/language_server/test_protocol.py",
    "files",
    "proofread",
    "test_workers.py",
)


def _install_python(folder: Path) -> None:
    """Unpack a Windows Python and the project's dependencies, unless that is done already."""
    project = tomllib.loads((_ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    packages = [*project["dependencies"], *_FURTHER_PACKAGES]
    stamp, wanted = folder / "installed.txt", "\n".join([_PYTHON_VERSION, *packages])
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if not shutil.which("micromamba"):
        sys.exit("micromamba is missing: it fetches the Windows Python, so install it first")
    shutil.rmtree(folder, ignore_errors=True)
    create = ["micromamba", "create", "-yq", "-c", "conda-forge", "--platform", "win-64"]
    subprocess.run([*create, "-p", str(folder), f"python={_PYTHON_VERSION}"], check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--only-binary=:all:", "--upgrade"]
    install += ["--platform", "win_amd64", "--python-version", _PYTHON_VERSION]
    subprocess.run([*install, "--target", folder / "Lib" / "site-packages", *packages], check=True)
    stamp.write_text(wanted)


def main(folder: Path, pytest_arguments: list[str]) -> int:
    python, prefix = folder / "python", folder / "wine"
    _install_python(python)
    environment = {name: it for name, it in os.environ.items() if not name.startswith("PYTHON")} | {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d",
        "WINEPATH": r"P:\Library\bin",
        "PYTHONPYCACHEPREFIX": r"C:\pycache",
    }

    def wine(*command: str) -> int:
        # Python under Wine can't start with a file as one of its streams, so these are pipes.
        with subprocess.Popen(
            ["wine", *command],
            cwd=_ROOT,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            for line in process.stdout or ():
                print(line.decode(errors="replace").rstrip(), flush=True)
        return process.returncode

    if not prefix.exists():
        wine("winecfg", "-v", "win10")
    for letter, target in (("p:", python), ("r:", _ROOT)):
        (prefix / "dosdevices" / letter).unlink(missing_ok=True)
        (prefix / "dosdevices" / letter).symlink_to(target)
    # The tests use `lab`, which is not in the wheel. The installed a8kit still comes first.
    (python / "Lib" / "site-packages" / "lab.pth").write_text(r"R:\tools")
    pip = [r"P:\python.exe", "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    pip += ["--no-index", "--no-deps", "--no-build-isolation", "--force-reinstall"]
    pytest = [r"P:\python.exe", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    pytest += [r"--basetemp=C:\My Atari Games", "-m", "not posix"]
    tests = pytest_arguments or [f"tests/a8kit/{it}" for it in _TESTS]
    return wine(*pip, "--no-warn-script-location", "R:\\") or wine(*pytest, *tests)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).absolute(), sys.argv[2:]))
