import runpy
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "list_promises.py"
PROMISED = {
    "format": ["1"],
    "names json": ["dumps", "loads"],
    "numbers Op": ["Pop", "Copy"],
    "fields Match": ["window", "spans"],
}


def test_nothing_that_snapshots_rely_on_has_changed():
    run = subprocess.run(
        [sys.executable, SCRIPT, "--check"], capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize(
    ("change", "is_allowed"),
    [
        ({"names json": ["dump", "dumps", "loads"]}, True),
        ({"names json": ["loads"]}, False),
        ({"numbers Op": ["Pop", "Copy", "Swap"]}, True),
        ({"numbers Op": ["Pop", "Swap", "Copy"]}, False),
        ({"fields Match": ["spans", "window"]}, False),
        ({"fields Match": ["window", "spans", "last"]}, False),
        ({"fields Match": ["window", "spans", "last"], "format": ["2"]}, True),
    ],
)
def test_only_additions_are_allowed(change, is_allowed):
    faults = runpy.run_path(str(SCRIPT))["broken_promises"](PROMISED, PROMISED | change)
    assert (faults == []) == is_allowed
