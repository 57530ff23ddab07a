# expect: memory
# Each tab is a gigabyte.
('\t' * 100).expandtabs(10**9)
