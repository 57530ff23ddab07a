def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Cat:
    def speak(self):
        return "meow"


class Dog:
    def speak(self):
        return "woof"


pet = Cat()
pet.a = 1
pet.__dict__["b"] = 2
show("vars(pet), pet.b")
pet.__dict__ = {"c": 3}
show("pet.c, hasattr(pet, 'a')")
pet.__class__ = Dog
show("pet.speak(), pet.c, type(pet)")
show("setattr(pet, '__class__', int)")
show("setattr(pet, '__class__', 1)")
show("setattr(pet, '__dict__', 1)")
show("object().__dict__")
show("setattr(object(), 'a', 1)")
show("vars(1)")
show("getattr(pet, 1)")
show("getattr(pet, 'absent', None), delattr(pet, 'c'), vars(pet)")
