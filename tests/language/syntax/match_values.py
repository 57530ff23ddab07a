class Color:
    RED = "red"


def classify(subject):
    match subject:
        case None | True:
            return "singleton"
        case 1 | -2 | 2.5 | 1 + 2j as number:
            return f"number {number}"
        case "a" "b" | b"c":
            return "text"
        case Color.RED:
            return "red"
        case other if other == 9:
            return "guarded"
        case _:
            return "other"


print([classify(each) for each in (None, True, 1, 1.0, -2, 1 + 2j, "ab", b"c", "red", 9, False)])
match = case = [1]
match[0] += 1
match match, case:
    case match, _:
        print(match)
