"""The parts of `re` that run guest code."""

from _re import text_between


def substitute(matches, replace, string, limit: int, counted: bool):
    """What sub() gives for a callable replacement, or subn() when `counted`."""
    pieces = []
    count = 0
    previous = None
    for match in matches if limit >= 0 else ():
        if gap := text_between(string, previous, match):
            pieces.append(gap)
        if (replacement := replace(match)) is not None:
            pieces.append(replacement)
        previous = match
        count += 1
        if count == limit:
            break
    rest = text_between(string, previous, None)
    pieces.append(rest)
    text = rest[:0].join(pieces)
    return (text, count) if counted else text


def refuse(source, details: tuple) -> None:
    from re import PatternError

    message, position = details
    raise PatternError(message, None if position is None else source, position)
