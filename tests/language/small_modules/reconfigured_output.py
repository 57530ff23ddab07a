import sys

sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
print(sys.stdout.errors, "a\ud800b")
sys.stdout.write("c\ud800d\n")
sys.stdout.reconfigure(encoding="utf-8")
print(sys.stdout.errors, sys.stdout.line_buffering)
