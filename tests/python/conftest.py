import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def source():
    return Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path):
    """Runs a program of this environment in an empty folder, and returns how it ended."""

    def run(program, *arguments):
        command = [Path(sys.executable).with_name(program), *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300, check=False)

    return run
