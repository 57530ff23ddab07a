# Scanning a string one character at a time.
def tokens(text):
    found = []
    at = 0
    while at < len(text):
        start = at
        if text[at].isspace():
            at += 1
            continue
        if text[at].isalnum():
            while at < len(text) and (text[at].isalnum() or text[at] in "_."):
                at += 1
        else:
            at += 1
        found.append(text[start:at])
    return found


source = "".join(f"total_{i} = (price * {i}.5 + tax) / count  # line {i}\n" for i in range(5000))
print([len(tokens(source)) for _ in range(12)][-1], tokens(source)[-12:])
