"""The Ray example, on an instance of its own. scripts/suites/ray installs Ray and runs this."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "ray_forks.py"


def test_each_fork_starts_from_the_warmed_session():
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        # Without this file Ray asks the metadata services of clouds where it runs, statistics or not.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        environment = os.environ | {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_ADDRESS": "local",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this keeps Ray on loopback
            "RAY_memory_monitor_refresh_ms": "0",  # or it kills tasks on a busy machine
            "RAY_raylet_start_wait_time_s": "300",
        }
        output = subprocess.check_output(
            [sys.executable, EXAMPLE], env=environment, text=True, timeout=900
        )
    totals = [number * 37 % 200 for number in range(2000)]
    assert [line for line in output.splitlines() if line.startswith("Free")] == [
        f"Free shipping from {least} costs {6 * sum(total >= least for total in totals)}."
        for least in range(25, 200, 25)
    ]
    assert output.count("Fetching the orders.") == 1
