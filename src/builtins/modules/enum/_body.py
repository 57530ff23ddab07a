"""The namespace of an enum's class body, which sorts members from other attributes."""

from _core import MISSING, lookup

__name__ = "enum"

_HOOKS = frozenset(
    [
        "_add_alias_",
        "_add_value_alias_",
        "_generate_next_value_",
        "_ignore_",
        "_missing_",
        "_numeric_repr_",
        "_order_",
    ]
)


class auto:
    """Stands for the next value."""

    def __init__(self, value: object = MISSING) -> None:
        self.value = value

    def __repr__(self) -> str:
        return f"auto({'_auto_null' if self.value is MISSING else repr(self.value)})"


class member:
    """Makes a member of what would not be one."""

    def __init__(self, value: object) -> None:
        self.value = value


class nonmember:
    """Keeps a value from becoming a member."""

    def __init__(self, value: object) -> None:
        self.value = value


def split_names(names: str | list) -> list:
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


def is_descriptor(value: object) -> bool:
    cls = type(value)
    if cls is int or cls is str:
        return False
    return any(lookup(cls, name) is not MISSING for name in ("__get__", "__set__", "__delete__"))


def _is_framed(name: str, frame: str) -> bool:
    width = len(frame)
    return name.startswith(frame) and name == f"{frame}{name[width:-width].strip('_')}{frame}"


class EnumDict(dict):
    def __init__(self, cls_name: str | None = None) -> None:
        self._class_name = cls_name
        self._values = {}
        self._earlier_values = []
        self._ignored = []
        self._next_value = None
        self._has_used_auto = False

    @property
    def member_names(self) -> list[str]:
        return list(self._values)

    def __setitem__(self, key: str, value: object) -> None:
        if key[:1] == "_" and self._is_reserved(key):
            self._configure(key, value)
        elif key in self._values:
            raise TypeError(f"{key!r} already defined as {self[key]!r}")
        elif isinstance(value, nonmember):
            value = value.value
        elif key not in self._ignored and not is_descriptor(value) and not self._is_nested(value):
            if key in self:
                raise TypeError(f"{key!r} already defined as {self[key]!r}")
            value = self._resolve(key, value.value if isinstance(value, member) else value)
            self._values[key] = value
        dict.__setitem__(self, key, value)

    def update(self, members: object, **more_members: object) -> None:
        for name, value in [*dict(members).items(), *more_members.items()]:
            self[name] = value

    def _is_reserved(self, key: str) -> bool:
        if len(key) > 2 and _is_framed(key, "_"):
            if key not in _HOOKS and not key.startswith("_repr_"):
                raise ValueError(
                    f"_sunder_ names, such as {key!r}, are reserved for future Enum use"
                )
            return True
        is_private = self._class_name is not None and key.startswith(f"_{self._class_name}__")
        return is_private or (len(key) > 4 and _is_framed(key, "__"))

    def _configure(self, key: str, value: object) -> None:
        if key == "_generate_next_value_":
            if self._has_used_auto:
                raise TypeError("_generate_next_value_ must be defined before members")
            self._next_value = getattr(value, "__func__", value)
        elif key == "_ignore_":
            self._ignored = split_names(value)
            if taken := {name for name in self._ignored if name in self._values}:
                raise ValueError(f"_ignore_ cannot specify already set names: {taken!r}")

    def _is_nested(self, value: object) -> bool:
        if not isinstance(value, type):
            return False
        return f".{value.__qualname__}".endswith(f".{self._class_name}.{value.__name__}")

    def _resolve(self, key: str, value: object) -> object:
        if isinstance(value, auto):
            return self._generate(key, value)
        if isinstance(value, tuple) and any(isinstance(part, auto) for part in value):
            parts = [
                self._generate(key, each) if isinstance(each, auto) else each for each in value
            ]
            return getattr(type(value), "_make", type(value))(parts)
        self._earlier_values.append(value)
        return value

    def _generate(self, key: str, request: auto) -> object:
        if request.value is MISSING:
            self._has_used_auto = True
            request.value = self._next_value(key, 1, len(self._values), self._earlier_values[:])
        self._earlier_values.append(request.value)
        return request.value
