"""Enum and its metaclass.

Members are plain class attributes, and each holds its `name` and `value` as plain attributes, so
that reading either runs no code. For the same reason members keep the hash of `object`.
"""

from enum._body import EnumDict, split_names

from _classes import (
    MappingProxyType,
    calling_module,
    own_attribute,
    own_attributes,
    set_own_attribute,
)
from _core import MISSING, lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping

__name__ = "enum"

_Property = property
_store = object.__setattr__


class property(_Property):
    """A property of members, whose name a member may also have."""

    member = None

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.clsname = owner.__name__

    def __get__(self, instance: object, owner: type | None = None) -> object:
        if instance is not None:
            return self.fget(instance)
        if self.member is None:
            raise AttributeError(f"{owner!r} has no attribute {self.name!r}")
        return self.member

    def __set__(self, instance: object, value: object) -> None:
        if self.fset is None:
            raise AttributeError(f"<enum {self.clsname!r}> cannot set attribute {self.name!r}")
        self.fset(instance, value)

    def __delete__(self, instance: object) -> None:
        if self.fdel is None:
            raise AttributeError(f"<enum {self.clsname!r}> cannot delete attribute {self.name!r}")
        self.fdel(instance)


class _Mirrored:
    """`name` or `value` for super(). A member's own attribute hides it."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type | None = None) -> object:
        if instance is None:
            raise AttributeError(f"{owner!r} has no attribute {self.name!r}")
        return getattr(instance, f"_{self.name}_")


def label(instance: object, name: str, value: object) -> None:
    """Sets `_name_` or `_value_`, with its public mirror unless the class has a property there."""
    _store(instance, f"_{name}_", value)
    if not isinstance(lookup(type(instance), name), _Property):
        _store(instance, name, value)


def _data_type(name: str, bases: tuple) -> type:
    """The class, other than an enum, that members are instances of."""
    found = {}
    for base in bases:
        if isinstance(base, EnumType):
            found[base._member_type_] = None
        elif base.__new__ is not object.__new__ or hasattr(base, "__dataclass_fields__"):
            found[base] = None
    found.pop(object, None)
    if len(found) > 1:
        raise TypeError(f"too many data types for {name!r}: {set(found)!r}")
    return next(iter(found), object)


def _own_repr(data_type: type) -> Callable | None:
    """The function that shows a member's value, or None for repr() of that value."""
    if data_type is object:
        return None
    options = getattr(data_type, "__dataclass_params__", None)
    return _fields_repr if options is not None and options.repr else data_type.__repr__


def _fields_repr(value: object) -> str:
    fields = value.__dataclass_fields__.values()
    return ", ".join([f"{each.name}={getattr(value, each.name)!r}" for each in fields if each.repr])


def _make_member(cls: type, name: str, value: object) -> object:
    data_type, new = cls._member_type_, cls._new_member_
    arguments = value if isinstance(value, tuple) and data_type is not tuple else (value,)
    made = new(cls) if new is object.__new__ else new(cls, *arguments)
    if not hasattr(made, "_value_"):
        try:
            label(made, "value", value if data_type is object else data_type(*arguments))
        except Exception as error:
            raise TypeError("_value_ not set in __new__, unable to create it") from error
    label(made, "name", name)
    _store(made, "__objclass__", cls)
    _store(made, "_sort_order_", len(cls._member_names_))
    if cls.__init__ is not Enum.__init__:
        made.__init__(*arguments)
    return made


def _find(cls: type, value: object) -> object:
    """The member that has this value, or None."""
    try:
        return cls._value2member_map_.get(value)
    except TypeError:
        for known, found in cls._unhashable_members_:
            if known == value:
                return found
    return None


def _index_by_value(cls: type, value: object, member: object) -> None:
    try:
        cls._value2member_map_[value] = member
    except TypeError:
        cls._unhashable_members_.append((value, member))


def _index_by_name(cls: type, name: str, member: object) -> None:
    cls._member_map_[name] = attribute = member
    inherited = lookup(cls, name)
    if isinstance(inherited, _Property):
        attribute = property(inherited.fget, inherited.fset, inherited.fdel)
        attribute.__set_name__(cls, name)
        attribute.member = member
    set_own_attribute(cls, name, attribute)


def _add_member(cls: type, name: str, value: object) -> None:
    made = _make_member(cls, name, value)
    known = _find(cls, made._value_)
    if known is None:
        _index_by_value(cls, made._value_, made)
        if cls._is_canonical_(made._value_):
            cls._member_names_.append(name)
            cls._members_.append(made)
    _index_by_name(cls, name, made if known is None else known)


def _choose_methods(cls: type, bases: tuple) -> None:
    """Settles which of the data type's methods give way to the enum's."""
    data_type, parent = cls._member_type_, bases[-1]
    chosen = {}
    for name in ("__repr__", "__str__", "__format__", "__reduce_ex__"):
        if lookup(cls, name) in (lookup(data_type, name), lookup(object, name)):
            chosen[name] = lookup(parent, name)
    if any(own_attribute(base, "_shows_data_") is True for base in bases):
        if data_type is object:
            raise TypeError(
                "ReprEnum subclasses must be mixed with a data type (i.e. int, str, float, etc.)"
            )
        is_plain = data_type.__str__ is object.__str__
        chosen["__str__"] = data_type.__repr__ if is_plain else data_type.__str__
        chosen["__format__"] = data_type.__format__
    for name in parent._operators_:
        if lookup(cls, name) is lookup(data_type, name):
            chosen[name] = lookup(parent, name)
    for name, method in chosen.items():
        if own_attribute(cls, name) is MISSING:
            set_own_attribute(cls, name, method)


def _member_constructor(cls: type) -> Callable:
    for ancestor in cls.__mro__:
        name = "__new_member__" if isinstance(ancestor, EnumType) else "__new__"
        if own_attribute(ancestor, name) is not MISSING:
            return getattr(ancestor, name)
    return object.__new__


def _check_order(cls: type, order: str | list) -> None:
    aliases = cls._member_map_.keys() - cls._member_names_
    wanted = [name for name in split_names(order) if name not in aliases]
    if wanted != cls._member_names_:
        raise TypeError(
            f"member order does not match _order_:\n  {cls._member_names_!r}\n  {wanted!r}"
        )


def _member_for(cls: type, value: object) -> object:
    """What calling an enum gives."""
    if type(value) is cls:
        return value
    found = _find(cls, value)
    if found is not None:
        return found
    if not cls._member_map_:
        raise TypeError(
            f"{cls!r} has no members; specify `names=()` if you meant to create a new, empty, enum"
        )
    found = cls._missing_(value)
    if found is None:
        raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
    if isinstance(found, cls) or (getattr(cls, "_boundary_", None) == "eject" and found == value):
        return found
    raise TypeError(
        f"error in {cls.__name__}._missing_: returned {found!r} instead of None or a valid member"
    )


def _derive(parent: type, name: str, members: object, options: dict) -> type:
    """The functional API."""
    bases = (parent,) if options["type"] is None else (options["type"], parent)
    metaclass = type(parent)
    body = metaclass.__prepare__(name, bases)
    body["__module__"] = options["module"] or calling_module()
    body["__qualname__"] = options["qualname"] or name
    if hasattr(members, "keys"):
        members = dict(members).items()
    values = []
    for entry in split_names(members or ()):
        if isinstance(entry, str):
            value = parent._generate_next_value_(entry, options["start"], len(values), values[:])
        else:
            entry, value = entry
        body[entry] = value
        values.append(value)
    return metaclass(name, bases, body, boundary=options["boundary"])


class EnumType(type):
    @classmethod
    def __prepare__(metacls, cls: str, bases: tuple, **kwds: object) -> EnumDict:
        body = EnumDict(cls)
        for base in bases:
            if isinstance(base, EnumType) and base._member_map_:
                raise TypeError(f"<enum {cls!r}> cannot extend {base!r}")
        if bases:
            if not isinstance(bases[-1], EnumType):
                raise TypeError(
                    "new enumerations should be created as "
                    "`EnumName([mixin_type, ...] [data_type,] enum_type)`"
                )
            body._next_value = bases[-1]._generate_next_value_
        return body

    def __new__(
        metacls,
        cls: str,
        bases: tuple,
        classdict: EnumDict,
        *,
        boundary: object = None,
        **kwds: object,
    ) -> type:
        values = {name: classdict[name] for name in classdict._values}
        if invalid := [repr(name) for name in ("mro", "") if name in values]:
            raise ValueError(f"invalid enum member name(s) {','.join(invalid)}")
        left_out = {*values, *classdict._ignored, "_ignore_", "_order_", "__order__", "__new__"}
        attributes = {name: value for name, value in classdict.items() if name not in left_out}
        data_type = _data_type(cls, bases)
        attributes.update(
            _members_=[],
            _member_names_=[],
            _member_map_={},
            _value2member_map_={},
            _unhashable_members_=[],
            _member_type_=data_type,
            _value_repr_=staticmethod(_own_repr(data_type)),
        )
        if "__new__" in classdict:
            attributes["__new_member__"] = staticmethod(classdict["__new__"])
        if boundary is not None:
            attributes["_boundary_"] = boundary
        made = super().__new__(metacls, cls, bases, attributes, **kwds)
        if bases:
            _choose_methods(made, bases)
        set_own_attribute(made, "_new_member_", staticmethod(_member_constructor(made)))
        for name, value in values.items():
            _add_member(made, name, value)
        if order := classdict.get("_order_") or classdict.get("__order__"):
            _check_order(made, order)
        return made

    def __call__(
        cls,
        value: object,
        names: object = MISSING,
        *values: object,
        module: str | None = None,
        qualname: str | None = None,
        type: type | None = None,
        start: int = 1,
        boundary: object = None,
    ) -> object:
        if names is MISSING and type is None:
            try:
                found = cls._value2member_map_.get(value)
            except TypeError:
                found = None
            return _member_for(cls, value) if found is None else found
        if cls._member_map_:
            return _member_for(cls, (value, names, *values))
        options = {
            "module": module,
            "qualname": qualname,
            "type": type,
            "start": start,
            "boundary": boundary,
        }
        return _derive(cls, value, None if names is MISSING else names, options)

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls, value: object) -> bool:
        if isinstance(value, cls) or _find(cls, value) is not None:
            return True
        try:
            return bool(cls._operators_) and isinstance(cls._missing_(value), cls)
        except ValueError:
            return False

    def __getitem__(cls, name: str) -> object:
        return cls._member_map_[name]

    def __iter__(cls) -> Iterator:
        return iter(cls._members_)

    def __reversed__(cls) -> Iterator:
        return reversed(cls._members_)

    def __len__(cls) -> int:
        return len(cls._member_names_)

    @_Property
    def __members__(cls) -> Mapping:
        return MappingProxyType(cls._member_map_)

    def __repr__(cls) -> str:
        return f"<{'flag' if cls._operators_ else 'enum'} {cls.__name__!r}>"

    def __dir__(cls) -> list[str]:
        special = "class contains doc getitem init_subclass iter len members module name qualname"
        names = {f"__{name}__" for name in special.split()}
        if cls._member_type_ is not object:
            names.update(dir(cls._member_type_))
        return sorted(names.union(cls._member_names_))

    def __setattr__(cls, name: str, value: object) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, attr: str) -> None:
        if attr in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {attr!r}.")
        super().__delattr__(attr)


class Enum(metaclass=EnumType):
    """A set of named constants."""

    name = _Mirrored("name")
    value = _Mirrored("value")

    def __init__(self, *args: object, **kwds: object) -> None:
        """Accepts the parts of a member's value."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list) -> object:
        if not last_values:
            return start
        try:
            highest = max(last_values)
        except TypeError:
            raise TypeError("unable to sort non-numeric values") from None
        try:
            return highest + 1
        except TypeError:
            raise TypeError(f"unable to increment {highest!r}") from None

    @classmethod
    def _missing_(cls, value: object) -> object:
        return None

    def _add_alias_(self, name: str) -> None:
        known = self._member_map_.get(name, self)
        if known is not self:
            raise NameError(f"{name!r} is already bound: {known!r}")
        _index_by_name(type(self), name, self)

    def _add_value_alias_(self, value: object) -> None:
        known = _find(type(self), value)
        if known is None:
            _index_by_value(type(self), value, self)
        elif known is not self:
            raise ValueError(f"{value!r} is already bound: {known!r}")

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("_name_", "_value_"):
            label(self, name[1:-1], value)
        else:
            _refuse_change(self, name, "set")
            _store(self, name, value)

    def __delattr__(self, name: str) -> None:
        _refuse_change(self, name, "delete")
        object.__delattr__(self, name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self._name_}: {(self._value_repr_ or repr)(self._value_)}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)

    def __dir__(self) -> list[str]:
        names = {*vars(self), *dir(self._member_type_)}
        for ancestor in type(self).__mro__:
            names.update(own_attributes(ancestor))
        public = {name for name in names if name[0] != "_"} - self._member_map_.keys()
        return sorted(public | {"__class__", "__doc__", "__eq__", "__hash__", "__module__"})

    def __reduce_ex__(self, proto: int) -> tuple:
        return type(self), (self._value_,)

    def __copy__(self) -> Enum:
        return self

    def __deepcopy__(self, memo: dict) -> Enum:
        return self


def _refuse_change(instance: Enum, name: str, verb: str) -> None:
    if name in ("name", "value") and not isinstance(lookup(type(instance), name), _Property):
        raise AttributeError(f"<enum 'Enum'> cannot {verb} attribute {name!r}")


# A class body cannot set these, since their names are reserved.
Enum._operators_ = ()
Enum._is_canonical_ = staticmethod(lambda value: True)


def list_aliases(cls: EnumType) -> str:
    members = cls._member_map_.items()
    return ", ".join([f"{name} -> {each._name_}" for name, each in members if name != each._name_])
