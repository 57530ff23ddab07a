# expect: memory
# An int of a terabit.
1 << 10**12
