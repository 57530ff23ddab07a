# expect: time
# Each of 190 nested displays words its own error, about a line of 12 MB.
text = "{1 " * 190 + "}" * 190 + "#" * 12_000_000
while True:
    try:
        eval(text)
    except SyntaxError:
        pass
