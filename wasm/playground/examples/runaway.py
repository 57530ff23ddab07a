print("Looking for an odd square of an even number...")
number = 0
try:
    while number * number % 2 == 0:
        number += 2
except BaseException:
    print("This never runs: a script cannot catch a limit.")
