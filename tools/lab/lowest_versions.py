"""Prints the lowest version that pyproject.toml allows of each dependency, as pip's constraints.

A version counts only if it has a wheel for this Python, as an old Pillow has none for a new one.
"""

import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version


def dependencies(pyproject: str) -> list[Requirement]:
    """What a user needs to build and run the package. The linters are held to one series."""
    settings = tomllib.loads(pyproject)
    texts = [*settings["project"]["dependencies"], *settings["build-system"]["requires"]]
    return [Requirement(text) for text in texts]


def lowest(requirement: Requirement) -> str:
    command = [sys.executable, "-m", "pip", "index", "versions", "--only-binary", ":all:"]
    answer = subprocess.run([*command, requirement.name], capture_output=True, text=True)
    listed = re.search("Available versions: (.*)", answer.stdout)
    if not listed:
        sys.exit(f"pip lists no version of {requirement.name}:\n{answer.stderr}")
    allowed = requirement.specifier.filter(map(Version, listed[1].split(", ")))
    return f"{requirement.name}=={min(allowed)}"


if __name__ == "__main__":
    with ThreadPoolExecutor() as pool:
        requirements = dependencies(Path("pyproject.toml").read_text(encoding="utf-8"))
        print(*pool.map(lowest, requirements), sep="\n")
