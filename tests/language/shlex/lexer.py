import shlex

line = "a.b&&c -x='1 2';(d>e) # note\nf"
for posix in (False, True):
    for punctuation in (False, True):
        print(list(shlex.shlex(line, posix=posix, punctuation_chars=punctuation)))
lexer = shlex.shlex("one,two three\nfour", "input", posix=True)
lexer.whitespace = ",\n"
lexer.whitespace_split = True
lexer.push_token("zero")
lexer.push_source("half")
print(list(lexer), lexer.get_token(), lexer.error_leader())
