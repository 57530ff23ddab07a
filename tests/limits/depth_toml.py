# expect: RecursionError
# TOML arrays inside arrays.
import tomllib
tomllib.loads('a = ' + '[' * 10**6)
