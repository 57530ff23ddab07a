# expect: RecursionError|time
# A static method that wraps itself.
method = staticmethod(len)
method.__init__(method)
method()
