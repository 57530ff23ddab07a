import re

text = "Größe: ٤٢\u00a0€ naïve_ü 😀\ud800"
for pattern in (r"\w+", r"\d+", r"\s", r"\b.", r"[^\x00-\x7f]+", r".\Z"):
    print(ascii(re.findall(pattern, text)), ascii(re.findall(pattern, text, re.ASCII)))
print(re.search("naïve", text).span(), re.compile(r"\w+").search(text, 3, 5))
for pattern in ("k", "[h-j]", "s", "σ", "ß", "[^k]", "[à-ÿ]", "ǆ"):
    print(re.findall(pattern, "KKİıſΣςẞÉǅ", re.IGNORECASE))
print(re.findall(r"(?i)(.)\1", "éÉsſ"), re.sub(r"(?<=é).", "_", "éaéé"))
