"""The intrinsic of t-strings."""

from string.templatelib import Interpolation, Template


def _interpolation(value: object, text: str, conversion: str, spec: str | None) -> Interpolation:
    return Interpolation(value, text, conversion or None, spec or "")


def build_template(parts: list) -> Template:
    """Each part is literal text, or a tuple that describes a field."""
    return Template(*[part if type(part) is str else _interpolation(*part) for part in parts])
