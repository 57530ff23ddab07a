import html
from html import entities

print(html.escape("<a href=\"x\">'&"), html.escape("'\"<", quote=False))
for text in "&lt;&eacute;&NotEqualTilde;", "&notit; &ampx &nope; & &#", "&#65&#x42;&#128;&#0;&#1;":
    print(ascii(html.unescape(text)))
print(len(entities.html5), entities.name2codepoint["euro"], entities.codepoint2name[38])
