import re

scanner = re.Scanner([(r"\d+", lambda _, text: int(text)), (r"[+*]", "operator"), (r"\s+", None)])
print(scanner.scan("1 + 23 * ?4"))
