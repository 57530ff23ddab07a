def tag(name):
    print("made", name)

    def apply(target):
        print("applied", name, "to", target.__name__)
        return target

    return apply


tags = [tag("listed")]


@tag("outer")
@tags[0]
def function(default=print("default")):
    pass


@lambda cls: cls.__name__
class Named:
    pass


print(Named)

# ruff: noqa: B008
