# expect: time|memory
# A root to ten million digits.
import decimal
decimal.getcontext().prec = 10**7
decimal.Decimal(2).sqrt()
