# expect: memory
# An exponent of a billion is written out.
import decimal
format(decimal.Decimal('1e999999999'), 'f')
