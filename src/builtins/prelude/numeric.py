"""The numeric protocols of guest classes."""

from _core import MISSING, lookup, special_method, unwrap


def to_int(value: object) -> int:
    result = special_method(value, "__int__")()
    if not isinstance(result, int):
        raise TypeError(f"__int__ returned non-int (type {type(result).__name__})")
    return int.__int__(result)


def to_float(value: object) -> float:
    result = special_method(value, "__float__")()
    if not isinstance(result, float):
        raise TypeError(
            f"{type(value).__name__}.__float__ returned non-float (type {type(result).__name__})"
        )
    return unwrap(result)


def to_complex(value: object, _context: None) -> complex:
    result = special_method(value, "__complex__")()
    if not isinstance(result, complex):
        raise TypeError(f"__complex__ returned non-complex (type {type(result).__name__})")
    return unwrap(result)


def to_bytes(value: object, _context: None) -> bytes:
    """As bytes(), but a number is not a size."""
    kind = type(value)
    if lookup(kind, "__bytes__") is not MISSING:
        return bytes(value)
    is_iterable = any(lookup(kind, name) is not MISSING for name in ("__iter__", "__getitem__"))
    if is_iterable and not isinstance(value, str):
        return bytes(iter(value))
    raise TypeError(f"cannot convert '{kind.__name__}' object to bytes")


def power_modulo(base: object, exponent: object, modulus: object) -> object:
    attempts = [(base, "__pow__", exponent)]
    if type(exponent) is not type(base):
        attempts.append((exponent, "__rpow__", base))
        overrides = lookup(type(exponent), "__rpow__") is not lookup(type(base), "__rpow__")
        if overrides and isinstance(exponent, type(base)):
            attempts.reverse()
    # Last, a float or complex modulus gets to say why it is refused.
    if isinstance(modulus, (float, complex)):
        attempts.append((unwrap(modulus), "__pow__", exponent))
    for receiver, name, operand in attempts:
        method = special_method(receiver, name)
        if method is not MISSING:
            result = method(operand, modulus)
            if result is not NotImplemented:
                return result
    names = ", ".join([repr(type(operand).__name__) for operand in (base, exponent, modulus)])
    raise TypeError(f"unsupported operand type(s) for ** or pow(): {names}")
