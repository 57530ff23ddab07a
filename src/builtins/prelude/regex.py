"""The parts of `re` that run guest code."""


def substitute(substitution, replace):
    match = substitution.advance(None)
    while match is not None:
        match = substitution.advance(replace(match))
    return substitution.finish()


def refuse(source, details: tuple) -> None:
    from re import PatternError

    message, position = details
    raise PatternError(message, None if position is None else source, position)
