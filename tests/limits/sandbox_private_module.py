# expect: ModuleNotFoundError
# Evaluated source is no library code, whatever it is called.
exec(compile('import _core', '_prelude.tools', 'exec'), {'__name__': '_prelude.tools'})
