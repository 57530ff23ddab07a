class Base:
    def describe(self):
        return "base"

    @classmethod
    def create(cls):
        return cls.__name__


class Child(Base):
    def describe(this):
        keep = lambda: this
        return [super().describe() for _ in "ab"], keep() is this

    @classmethod
    def create(cls):
        return super().create() + "!"


print(Child().describe(), Child.create())
