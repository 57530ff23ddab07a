def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Tagged(ExceptionGroup):
    def derive(self, members):
        return Tagged(self.message, members)


group = ExceptionGroup("all", [ValueError(1), ExceptionGroup("in", [TypeError(2), ValueError(3)])])
group.add_note("note")
show("group, str(group), group.message, group.exceptions")
show("group.split(ValueError)")
show("group.subgroup(lambda error: error.args == (2,)), group.subgroup(KeyError)")
show("group.subgroup(Exception) is group, group.subgroup(TypeError).__notes__")
show("Tagged('t', [KeyError(), ValueError()]).split(KeyError)")
show("BaseExceptionGroup('b', [ValueError()]), BaseExceptionGroup('b', (SystemExit(),))")
show("ExceptionGroup('b', [SystemExit()])")
show("ExceptionGroup('b', [])")
show("ExceptionGroup('b', [1])")
show("ExceptionGroup('b', {ValueError()})")
show("ExceptionGroup(1, [ValueError()])")
show("ExceptionGroup('b')")
show("group.split(1)")
show("ExceptionGroup[ValueError]")
