import copy
import uuid

value = uuid.UUID("{12345678-1234-1678-9234-567812345678}")
print(repr(value), value.hex, value.int, value.urn, value.bytes, value.bytes_le, value.fields)
print(value.time, value.clock_seq, value.variant, value.version, value.is_safe)
forms = ["bytes", "bytes_le", "fields", "int", "hex"]
print({uuid.UUID(**{form: getattr(value, form)}) for form in forms} == {copy.deepcopy(value)})
print(uuid.NIL < value <= uuid.MAX, value > uuid.NIL, value == str(value), uuid.MAX.version)
