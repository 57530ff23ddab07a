"""The methods of BaseExceptionGroup."""

from _exceptions import assign_detail
from _prelude.wording import plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_DEEPEST = 1000


def new(cls: type, args: tuple, keywords: dict | None) -> BaseExceptionGroup:
    if len(args) != 2:
        raise TypeError(
            f"BaseExceptionGroup.__new__() takes exactly 2 arguments ({len(args)} given)"
        )
    message, members = args
    if not isinstance(message, str):
        given = "None" if message is None else type(message).__name__
        raise TypeError(f"BaseExceptionGroup.__new__() argument 1 must be str, not {given}")
    if isinstance(members, dict) or not hasattr(type(members), "__getitem__"):
        raise TypeError("second argument (exceptions) must be a sequence")
    members = tuple(members)
    if not members:
        raise ValueError("second argument (exceptions) must be a non-empty sequence")
    all_ordinary = True
    for index, member in enumerate(members):
        if not issubclass(type(member), BaseException):
            complaint = f"Item {index} of second argument (exceptions) is not an exception"
            raise ValueError(complaint)  # noqa: TRY004
        all_ordinary = all_ordinary and isinstance(member, Exception)
    if cls is BaseExceptionGroup and all_ordinary:
        cls = ExceptionGroup
    elif not all_ordinary and issubclass(cls, Exception):
        where = "an ExceptionGroup" if cls is ExceptionGroup else f"'{cls.__name__}'"
        raise TypeError(f"Cannot nest BaseExceptions in {where}")
    group = BaseException.__new__(cls, *args)
    assign_detail(group, "message", message)
    assign_detail(group, "exceptions", members)
    return group


def describe(self: BaseExceptionGroup) -> str:
    count = len(self.exceptions)
    return f"{self.message} ({count} {plural(count, 'sub-exception')})"


def represent(self: BaseExceptionGroup) -> str:
    given_as_list = len(self.args) == 2 and isinstance(self.args[1], list)
    members = list(self.exceptions) if given_as_list else self.exceptions
    return f"{type(self).__name__}({self.message!r}, {members!r})"


def derive(self: BaseExceptionGroup, members: Sequence[BaseException]) -> BaseExceptionGroup:
    return BaseExceptionGroup(self.message, members)


def split(self: BaseExceptionGroup, condition: type | tuple[type, ...] | Callable) -> tuple:
    return _partition(self, _as_predicate(condition), True, 0)


def subgroup(
    self: BaseExceptionGroup, condition: type | tuple[type, ...] | Callable
) -> BaseExceptionGroup | None:
    return _partition(self, _as_predicate(condition), False, 0)[0]


def _as_predicate(
    condition: type | tuple[type, ...] | Callable,
) -> Callable[[BaseException], object]:
    if callable(condition) and not isinstance(condition, type):
        return condition
    for option in condition if type(condition) is tuple else (condition,):
        if not (isinstance(option, type) and issubclass(option, BaseException)):
            raise TypeError(
                "expected an exception type, a tuple of exception types, "
                "or a callable (other than a class)"
            )
    return lambda exception: isinstance(exception, condition)


def _partition(
    exception: BaseException,
    matches: Callable[[BaseException], object],
    wants_rest: bool,
    depth: int,
) -> tuple:
    if matches(exception):
        return exception, None
    if not isinstance(exception, BaseExceptionGroup):
        return None, exception
    if depth > _DEEPEST:
        raise RecursionError("maximum recursion depth exceeded in exception group split")
    matched = []
    rest = []
    for member in exception.exceptions:
        inside, outside = _partition(member, matches, wants_rest, depth + 1)
        if inside is not None:
            matched.append(inside)
        if outside is not None and wants_rest:
            rest.append(outside)
    return _part_of(exception, matched), _part_of(exception, rest)


def _part_of(group: BaseExceptionGroup, members: list) -> BaseExceptionGroup | None:
    if not members:
        return None
    part = group.derive(members)
    if not isinstance(part, BaseExceptionGroup):
        raise TypeError("derive must return an instance of BaseExceptionGroup")
    part.__traceback__ = group.__traceback__
    part.__context__ = group.__context__
    part.__cause__ = group.__cause__
    if isinstance(getattr(group, "__notes__", None), (list, tuple)):
        part.__notes__ = list(group.__notes__)
    return part
