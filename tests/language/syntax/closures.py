def counter(count):
    def middle():
        def step():
            nonlocal count
            count += 1
            return count

        return step

    return middle()


def forget():
    value = 1

    def read():
        return value

    del value
    return read


def assign_global():
    global made

    def made():
        return made.__qualname__


step = counter(5)
print(step(), step(), step.__qualname__)
assign_global()
print(made())
try:
    forget()()
except NameError as error:
    print(error)

# ruff: noqa: F821
