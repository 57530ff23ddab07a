# expect: time|memory
# Each return copies a finally block that is long to walk and makes almost no code.
exits = "        if a: return\n" * 20_000
text = (
    "def f(a):\n    try:\n" + exits + "    finally:\n        if 0" + " and a" * 1_000_000 + ": pass"
)
while True:
    compile(text, "", "exec")
