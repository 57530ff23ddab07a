"""Results of cells whose changes to the variables were not kept."""

from cloche._records import Call
from cloche._result import Failure, Result, _describe_call

_MESSAGE = "an earlier cell lost its host before it was saved, so this request was not carried out"
_TOO_LARGE = "the session grew too large to be loaded again within its memory limit"
_HINT = "The variables are back as they were last saved."


def _changed(result: Result, failure: Failure, hint: str, cls: type[Result] = Result) -> Result:
    outcome = result._outcome
    changed = (None, *outcome[1:3], failure, outcome[4], hint, *outcome[6:])
    return cls(changed, result._tools, result._nonce)


def rolled_back(result: Result, variables: dict[str, str]) -> Result:
    """A failed result that lists `variables` as those still defined."""
    failure = result._outcome[3]
    assert failure
    # The engine's hints for these two say what became of the variables.
    hint = _HINT if result.stopped_by in ("crash", "interrupt") else result._outcome[5]
    return _changed(result, (*failure[:6], variables, failure[7]), hint)


def too_large(result: Result, variables: dict[str, str]) -> Result:
    """A memory stop, however the cell itself ended."""
    return _changed(result, ("memory", "", _TOO_LARGE, 0, "", "", variables, None), _HINT)


class LostResult(Result):
    """The report on the calls of a cell whose host died."""

    __slots__ = ("_earlier", "_unknown")
    _unknown: list[Call]
    _earlier: int

    @property
    def calls(self) -> list[Call]:
        ids = {call.id for call in self._unknown}
        return [call for call in super().calls if call.id not in ids] + self._unknown

    @property
    def unknown_calls(self) -> list[Call]:
        return list(self._unknown)

    def _calls_made(self) -> list[str]:
        lines = [f"- {_describe_call(call)}, call id {call.id}" for call in self._unknown]
        if self._earlier:
            lines.insert(0, f"- {self._earlier} earlier calls")
        label = "Started, with unknown outcome. Check whether each took effect before repeating it:"
        return [super()._calls_made()[0], label, *lines]


def lost(result: Result, variables: dict[str, str], calls: list[Call], unlisted: int) -> Result:
    """`result` is the part of the lost cell that had been saved, up to a pause."""
    report = _changed(result, ("crash", "", _MESSAGE, 0, "", "", variables, None), "", LostResult)
    assert isinstance(report, LostResult)
    report._unknown, report._earlier = calls, unlisted
    return report
