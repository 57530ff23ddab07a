"""The intrinsics of `except*`, which split an exception among the clauses and join what is left."""


class Splitter:
    def __init__(self, error: BaseException) -> None:
        self.original = error
        self.rest = error
        self.part = None  # what the running clause handles
        self.part_traceback = None
        self.raised = []
        self.reraised = []


def _check_classes(classes: type | tuple[type, ...]) -> None:
    for cls in classes if isinstance(classes, tuple) else (classes,):
        if not isinstance(cls, type) or not issubclass(cls, BaseException):
            raise TypeError(
                "catching classes that do not inherit from BaseException is not allowed"
            )
        if issubclass(cls, BaseExceptionGroup):
            raise TypeError(
                "catching ExceptionGroup with except* is not allowed. Use except instead."
            )


def split_match(self: Splitter, classes: type | tuple[type, ...]) -> BaseExceptionGroup | None:
    """The group that a clause for `classes` is to handle."""
    _check_classes(classes)
    rest = self.rest
    if isinstance(rest, classes):
        self.part, self.rest = rest, None
        if not isinstance(rest, BaseExceptionGroup):
            self.part = BaseExceptionGroup("", (rest,))
    elif isinstance(rest, BaseExceptionGroup):
        self.part, self.rest = rest.split(classes)
    else:
        self.part = None
    if self.part is not None:
        self.part_traceback = self.part.__traceback__
    return self.part


def split_collect(self: Splitter, error: BaseException) -> None:
    """Notes what a clause raised. Only a bare `raise` leaves the traceback as it was."""
    is_reraised = error is self.part and error.__traceback__ is self.part_traceback
    (self.reraised if is_reraised else self.raised).append(error)


def _leaf_ids(errors: list) -> set:
    leaves = set()
    pending = list(errors)
    while pending:
        error = pending.pop()
        if isinstance(error, BaseExceptionGroup):
            pending += error.exceptions
        else:
            leaves.add(id(error))
    return leaves


def split_end(self: Splitter) -> BaseException | None:
    """What the statement raises: new exceptions, and the unhandled ones in their old structure."""
    errors = self.raised
    unhandled = self.reraised if self.rest is None else [*self.reraised, self.rest]
    if unhandled and isinstance(self.original, BaseExceptionGroup):
        leaves = _leaf_ids(unhandled)
        errors.append(BaseExceptionGroup.subgroup(self.original, lambda leaf: id(leaf) in leaves))
    else:
        errors += unhandled
    if len(errors) > 1:
        return BaseExceptionGroup("", errors)
    return errors[0] if errors else None
