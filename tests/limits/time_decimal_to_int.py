# expect: time|memory
# An exponent of a hundred million is written out.
import decimal
int(decimal.Decimal('1e100000000'))
