import re


class Two:
    def __index__(self):
        return 2


match = re.match("(a)(b)", "ab")
print(match.group(Two()), match.group(1, Two()), match.group(Two(), 0, Two()))
