# expect: time
# Ten million digits are read with the digit limit off.
import sys
sys.set_int_max_str_digits(0)
int('7' * 10**7)
