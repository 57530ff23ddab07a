import textwrap

text = "A well-known fact--so they say. Supercalifragilistic words\tbreak anywhere."
print(textwrap.wrap(text, 12))
print(textwrap.wrap(text, 12, break_long_words=False, break_on_hyphens=False))
print(textwrap.fill(text, 36, initial_indent="* ", subsequent_indent="  ", fix_sentence_endings=True))
print(textwrap.wrap(text, 20, max_lines=2), textwrap.wrap("a  b", 2, drop_whitespace=False))
print(textwrap.shorten(text, 24, placeholder="..."), textwrap.wrap(""))
print(repr(textwrap.dedent("    a\n   \n      b\n")), repr(textwrap.indent("a\n\nb", "> ")))

for attempt in (
    lambda: textwrap.wrap(text, 0),
    lambda: textwrap.shorten(text, 3),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
