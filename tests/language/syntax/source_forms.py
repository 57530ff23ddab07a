for source in [
    "if 1:\r\n    print('crlf', len('''\r\n'''))\r\n",
    "if 1:\r    print('cr')",
    "if 1:\n\tif 1:\n\t\tprint('tabs')\n\n  # comment\n\tprint('again')\n   ",
    "\fprint('form feed'); print('semicolon');",
    "print('con' \\\n      'tinued')  # é",
    "print(1if 1else 2, 1.0.real, 0 .real)",
    "",
]:
    exec(source)

