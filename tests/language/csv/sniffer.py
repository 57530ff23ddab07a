import csv

sniffer = csv.Sniffer()
for sample in (
    "name;age\r\nAda;36\r\nBo;4\r\n",
    "1\t2.5\n3\t4.5\n",
    "id, 'a, b', x\n2, 'it''s', y\n",
    "a|b c\nd|e\n",
    "",
):
    try:
        dialect = sniffer.sniff(sample)
    except csv.Error as error:
        print(error)
        continue
    print(repr(dialect.delimiter), dialect.quotechar, dialect.doublequote, dialect.skipinitialspace)
    print(sniffer.has_header(sample), list(csv.reader(sample.splitlines(), dialect)))
print(sniffer.sniff("a,b:c\nd,e:f\n", delimiters=":").delimiter)
