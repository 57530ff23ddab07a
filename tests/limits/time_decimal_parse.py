# expect: time
# Twenty million digits are read.
import decimal
decimal.Decimal('7' * 20_000_000)
