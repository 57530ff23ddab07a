import copy
import inspect
import operator

steps = [str.strip, operator.itemgetter(0), operator.methodcaller("upper")]
steps.append(operator.attrgetter("__class__.__name__"))
print([step(" ab") for step in copy.deepcopy(steps)], copy.copy(str.lower)("A"))
signature = inspect.signature(lambda a, b=[]: None)
twin = copy.deepcopy(signature)
print(twin, twin.parameters["b"].default is signature.parameters["b"].default)
