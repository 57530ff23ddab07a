def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Plain:
    pass


class Equal:
    def __eq__(self, other):
        return other == 1


class Shown:
    def __repr__(self):
        return "shown"


plain = Plain()
show("plain == plain, plain != plain, plain == Plain(), hash(plain) == hash(plain)")
show("Equal() != 1, Equal() != 2, Equal().__ne__(1), Equal.__hash__")
show("hash(Equal())")
show("plain < plain")
show("plain.__lt__(1), plain.__eq__(1), plain.__ne__(1)")
show("str(Shown()), f'{Shown()}', [Shown()]")
show("format(plain, '>4')")
show("repr(plain).split(' at ')[0], id(plain) == id(plain), id(plain) == id(Plain)")
show("plain.__reduce_ex__(4)[1:]")
