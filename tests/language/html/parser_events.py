from html.parser import HTMLParser

PAGE = """<!DOCTYPE html><?pi?><title>a<b>&amp;</title>
<A HREF="?a&copy=1&amp;b" checked x = y><br/>1 < 2 &eacute;&#65;</a >
<script>if (a<b) "</p>&amp;"</SCRIPT><!-- note --><![CDATA[x]]><!odd><p class="cut"""


class Printer(HTMLParser):
    def handle_starttag(self, tag, attrs):
        print("start", tag, attrs, self.getpos(), self.get_starttag_text())


for event in ["endtag", "data", "entityref", "charref", "comment", "decl", "pi"]:
    setattr(Printer, "handle_" + event, lambda self, text, event=event: print(event, ascii(text)))

for convert in True, False:
    parser = Printer(convert_charrefs=convert)
    parser.feed(PAGE)
    parser.close()

parser = Printer()
for piece in "<a hr", 'ef="x">a &am', "p; b</", "a><!-- open":
    parser.feed(piece)
parser.close()
