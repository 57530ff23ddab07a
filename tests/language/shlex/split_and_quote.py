import shlex

line = r"""cp -r "my dir"/'it'\''s' a\ b "q\"\n" '' # done"""
print(shlex.split(line), shlex.split(line, comments=True))
print(shlex.split("""a"b c" "d e"f""", posix=False))
print(shlex.join(["ls", "", "a b", "it's", "é", "a=1,b/c.d"]))
for text in ('a "b', "a\\", None):
    try:
        shlex.split(text)
    except ValueError as error:
        print(error)
