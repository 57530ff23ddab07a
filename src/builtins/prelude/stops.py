"""Attributes that the library changes for the length of a block, which a stop must put back."""

from _host import cell_state


def protect(owner: object, *names: str) -> tuple:
    """Until `unprotect` of the result, a stop of this cell gives the attributes their present values.

    `owner` is a library module or an instance. Exchange::put_back() does the work, and runs no code.
    """
    saved = owner, {name: getattr(owner, name) for name in names}
    cell_state().setdefault("protected", {})[id(saved)] = saved
    return saved


def unprotect(saved: tuple | None) -> None:
    cell_state().get("protected", {}).pop(id(saved), None)


def restore(saved: tuple) -> None:
    """Does now what a stop would."""
    owner, values = saved
    for name, value in values.items():
        if not hasattr(owner, name) or getattr(owner, name) is not value:
            setattr(owner, name, value)
    unprotect(saved)
