def line_of(function):
    try:
        function()
    except Exception as error:
        return error.__traceback__.tb_next.tb_lineno


def chained():
    return ("a"
        .upper()
        .index("b")
        .real)


def call():
    return int(
        "x",
    )


def operand():
    return [
        1,
        1 + None,
    ]


def cleanup():
    try:
        raise KeyError
    finally:
        pass


print([line_of(each) for each in (chained, call, operand, cleanup)])

