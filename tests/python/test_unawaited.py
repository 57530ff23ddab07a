"""Async tool calls that never start."""

import pytest

pytestmark = pytest.mark.usefixtures("isolation")


async def send(number: int) -> int:
    return number


def warning(line: int) -> str:
    return (
        f"<cell>:{line}: RuntimeWarning: coroutine 'send' was never awaited, "
        "so the tool was not called\n"
    )


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("send(1); print('sent')", warning(1)),
        ("for i in range(300):\n send(i)", warning(2)),
        ("first = send(1)\nsend(2)\nawait first", warning(2)),
        ("send(1)\n1 / 0", warning(1)),
        ("send(1)\nraise SystemExit", warning(1)),
        ("send(1)\n" * 8, "".join(map(warning, range(1, 6))) + "RuntimeWarning: and 3 more\n"),
        ("await send(1)", ""),
        ("send(1).close()", ""),
        ("import asyncio\nawait asyncio.gather(*map(send, range(9)))", ""),
        ("import asyncio\nasyncio.create_task(send(1)).cancel()\nawait send(2)", ""),
    ],
)
def test_a_call_that_never_starts_is_reported(run, code, expected):
    result = run(code, tools={"send": send})
    assert result.stderr == expected
    assert expected.strip() in result.text
