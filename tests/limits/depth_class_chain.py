# expect: RecursionError
# Each class inherits the last.
Base = object
while True:
    class Base(Base):
        pass
