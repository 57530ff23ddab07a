"""What the daemon, its clients and the commands agree on."""

import os
from typing import Any

Json = dict[str, Any]

# Exit codes
FAILED, USAGE, PAUSED, UNFINISHED, STOPPED = 1, 2, 75, 76, 124


def new_cell_id() -> str:
    return os.urandom(8).hex()


def is_done(report: Json) -> bool:
    """Whether the cell has ended or paused."""
    return report["status"] not in ("queued", "running")
