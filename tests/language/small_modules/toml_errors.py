import tomllib

for text in (
    'a', 'a=', 'a = 1 2', '=1', 'a=1\na=2', '[a]\n[a]', '[a', '[[a]', 'a=1\n[a]', 'a=1\n[[a]]',
    'a=[1]\n[[a]]', 'a={}\n[a.b]', 'a={b=1}\na.c=1', 'a=1\na.b=1', '[a.b]\n[a]\nb.c=1',
    'a.b=1\n[a]', 'a={b=1,b=2}', 'a={b=1,}', 'a={b=1', 'a={b={},b.c=1}', 'a={b=1,b.c=1}', 'a=[1',
    'a=[1 2]', 'a="x', 'a="x\ny"', "a='x", "a='x\ny'", 'a="""x', "a='''x", 'a="\\q"', 'a="\\u12"',
    'a="\\ud800"', 'a="""\\ x"""', 'a=1 #\x01', 'a=2024-13-01', 'a=2024-02-30', 'a=01', 'a=1__0',
    'a=tru', 'a.=1', '[]', 'a=07:32', 'a=1\rb=2', '[[a]]\n[a]', '[a]\n[[a]]', 'a=1\n[a.b]', 'a="\\',
    b'a=1', None, '\ufeffa=1', 'a={\n}', 'a=[{}]\n[a.b]', '[a]\nb.c=1\n[a.b]',
    '[a]\nb.c=1\n[a.b.d]', '[[a.b]]\n[a]\nb.c=1', "a='\x01'", 'a=""""x"""""', 'a="""x""""""',
):
    try:
        print(ascii(text), tomllib.loads(text))
    except (tomllib.TOMLDecodeError, TypeError) as error:
        print(ascii(text), type(error).__name__, error)
