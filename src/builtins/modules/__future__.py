"""The features that a future statement may name. The compiler acts on the statement itself."""

all_feature_names = [
    "nested_scopes",
    "generators",
    "division",
    "absolute_import",
    "with_statement",
    "print_function",
    "unicode_literals",
    "barry_as_FLUFL",
    "generator_stop",
    "annotations",
]

__all__ = ["all_feature_names", *all_feature_names]  # noqa: PLE0604


class _Feature:
    def __init__(self, optional: tuple, mandatory: tuple | None, compiler_flag: int) -> None:
        self.optional = optional
        self.mandatory = mandatory
        self.compiler_flag = compiler_flag

    def getOptionalRelease(self) -> tuple:
        return self.optional

    def getMandatoryRelease(self) -> tuple | None:
        return self.mandatory

    def __repr__(self) -> str:
        return f"_Feature({self.optional}, {self.mandatory}, {self.compiler_flag})"


nested_scopes = _Feature((2, 1, 0, "beta", 1), (2, 2, 0, "alpha", 0), 1 << 4)
generators = _Feature((2, 2, 0, "alpha", 1), (2, 3, 0, "final", 0), 0)
division = _Feature((2, 2, 0, "alpha", 2), (3, 0, 0, "alpha", 0), 1 << 17)
absolute_import = _Feature((2, 5, 0, "alpha", 1), (3, 0, 0, "alpha", 0), 1 << 18)
with_statement = _Feature((2, 5, 0, "alpha", 1), (2, 6, 0, "alpha", 0), 1 << 19)
print_function = _Feature((2, 6, 0, "alpha", 2), (3, 0, 0, "alpha", 0), 1 << 20)
unicode_literals = _Feature((2, 6, 0, "alpha", 2), (3, 0, 0, "alpha", 0), 1 << 21)
barry_as_FLUFL = _Feature((3, 1, 0, "alpha", 2), (4, 0, 0, "alpha", 0), 1 << 22)
generator_stop = _Feature((3, 5, 0, "beta", 1), (3, 7, 0, "alpha", 0), 1 << 23)
annotations = _Feature((3, 7, 0, "beta", 1), None, 1 << 24)
