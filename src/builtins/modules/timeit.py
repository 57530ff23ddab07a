"""Times small pieces of code by the host's clock."""

from time import perf_counter as default_timer

__all__ = ["Timer", "default_timer", "repeat", "timeit"]

_AUTORANGE_SECONDS = 0.2


def _as_source(code: object, role: str, margin: str) -> str:
    if callable(code):
        return f"{margin}_{role}()"
    if not isinstance(code, str):
        raise ValueError(f"{role} is neither a string nor callable")  # noqa: TRY004
    # On its own, a `return` or `break` is the SyntaxError that it should be.
    compile(code, "<timeit-src>", "exec")
    return "\n".join([margin + line for line in ["pass", *code.split("\n")]])


class Timer:
    def __init__(
        self,
        stmt: object = "pass",
        setup: object = "pass",
        timer: object = default_timer,
        globals: dict | None = None,
    ) -> None:
        self.timer = timer
        self._callables = (setup, stmt)
        lines = [
            "def inner(_number, _timer, _setup, _stmt, _range):",
            _as_source(setup, "setup", " "),
            " _start = _timer()",
            " for _turn in _range(_number):",
            _as_source(stmt, "stmt", "  "),
            " return _timer() - _start",
        ]
        made = {}
        exec("\n".join(lines), {} if globals is None else globals, made)  # noqa: S102
        self._measure = made["inner"]

    def timeit(self, number: int = 1_000_000) -> float:
        return self._measure(number, self.timer, *self._callables, range)

    def repeat(self, repeat: int = 5, number: int = 1_000_000) -> list[float]:
        return [self.timeit(number) for _ in range(repeat)]

    def autorange(self, callback: object = None) -> tuple[int, float]:
        """Tries 1, 2, 5, 10, 20 and so on turns, until they take long enough to measure."""
        scale = 1
        while True:
            for number in (scale, 2 * scale, 5 * scale):
                seconds = self.timeit(number)
                if callback:
                    callback(number, seconds)
                if seconds >= _AUTORANGE_SECONDS:
                    return number, seconds
            scale *= 10

    def print_exc(self, file: object = None) -> None:
        from traceback import print_exc

        print_exc(file=file)


def timeit(
    stmt: object = "pass",
    setup: object = "pass",
    timer: object = default_timer,
    number: int = 1_000_000,
    globals: dict | None = None,
) -> float:
    return Timer(stmt, setup, timer, globals).timeit(number)


def repeat(
    stmt: object = "pass",
    setup: object = "pass",
    timer: object = default_timer,
    repeat: int = 5,
    number: int = 1_000_000,
    globals: dict | None = None,
) -> list[float]:
    return Timer(stmt, setup, timer, globals).repeat(repeat, number)
