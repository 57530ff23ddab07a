# expect: time|memory
# A private slot is mangled with a name that is all underscores.
type('_' * 30_000_000, (), {'__slots__': ['__a'] * 10**5})
