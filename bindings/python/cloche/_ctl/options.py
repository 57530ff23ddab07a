"""Reads the command line, and the variables that stand in for flags."""

import argparse
import json
import os
from typing import Any, NoReturn

from cloche import Limits
from cloche._ctl.flags import COMMANDS, TRUTH


class Options(argparse.Namespace):
    """A flag that the command lacks reads as None."""

    written: set[str]
    """The keys of the flags on the command line."""
    named: set[str]
    """Those, and the keys that variables have set."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return None

    def limits(self) -> Limits:
        given = {
            "time": self.timeout,
            "wall": self.timeout,
            "memory": self.max_memory,
            "output": self.max_output,
            "steps": self.max_steps,
            "tool_calls": self.max_tool_calls,
        }
        return Limits(**{name: value for name, value in given.items() if value is not None})

    def chosen_isolation(self) -> str | None:
        """As `Session` takes it."""
        return None if self.isolation == "none" else str(self.isolation)

    def secret(self, name: str) -> bytes | None:
        """The key or the token. Neither has a flag of its own, which `ps` would show."""
        path = getattr(self, f"{name}_file")
        if path is None:
            return os.fsencode(os.environ.get(f"CLOCHE_{name.upper()}", "")) or None
        with open(path, "rb") as file:
            data = file.read()
        try:
            # An editor's byte-order mark and line end are no part of it.
            encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
            data = data.decode(encoding).strip().encode()
        except UnicodeError:
            pass
        if not data:
            raise ValueError(f"--{name}-file {path} is empty")
        return data

    def token(self) -> str | None:
        token = self.secret("token")
        return None if token is None else token.decode("latin-1")


class _Parser(argparse.ArgumentParser):
    wants_json = False

    def error(self, message: str) -> NoReturn:
        if self.wants_json:
            print(json.dumps({"error": {"code": "usage", "message": message}}))
        super().error(message)


def _overview() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<11}{command.help}" for name, command in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="clochectl",
        usage="clochectl COMMAND [flags] [arguments]",
        description=f"Runs Python in persistent sandboxes.\n\ncommands:\n{listing}",
        epilog="clochectl COMMAND --help lists a command's flags.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    return parser


def _parser(name: str) -> _Parser:
    command = COMMANDS[name]
    forms = {None: "{}", "?": "[{}]", "*": "[{}...]"}
    operands = [forms[count].format(operand.upper()) for operand, count, _ in command.operands]
    parser = _Parser(
        prog=f"clochectl {name}",
        usage=" ".join(["%(prog)s [flags]", *operands]),
        description=f"{command.help.capitalize()}.",
        epilog="Most flags have a variable, such as CLOCHE_MAX_MEMORY for --max-memory.",
        allow_abbrev=False,
    )
    for operand, count, text in command.operands:
        parser.add_argument(operand, nargs=count, metavar=operand.upper(), help=text)
    for flag in command.flags:
        names = [f"--{flag.name}", *[f"-{flag.name[0]}"] * (flag.name in ("session", "file"))]
        text = flag.help + (f" (default: {flag.default})" if flag.default else "")
        if flag.metavar is None:
            parser.add_argument(*names, action="store_const", const=True, help=text)
        else:
            action = "append" if flag.repeats else "store"
            parser.add_argument(
                *names, action=action, type=flag.read, metavar=flag.metavar, help=text
            )
    return parser


def parse(arguments: list[str]) -> Options:
    """Exits with 2 for what it cannot read."""
    if not arguments or arguments[0] not in COMMANDS:
        if not arguments:
            _overview().exit(2, _overview().format_help())
        if arguments[0].startswith("-") and arguments[0] not in ("-h", "--help"):
            _overview().error(f"the command comes first, before flags such as {arguments[0]}")
        _overview().parse_args(arguments[:1])
    parser, rest = _parser(arguments[0]), arguments[1:]
    parser.wants_json = "--json" in rest or TRUTH.get(os.getenv("CLOCHE_JSON", "").lower(), False)
    parser.wants_json &= any(flag.name == "json" for flag in COMMANDS[arguments[0]].flags)
    # Before Python 3.12, the first form drops what follows "--".
    parsed = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
    given = {key: value for key, value in vars(parsed).items() if value is not None}
    options = Options(command=arguments[0], written={*given}, named={*given}, **given)
    for flag in COMMANDS[arguments[0]].flags:
        if flag.key in given:
            continue
        variable, value = f"CLOCHE_{flag.key.upper()}", flag.default
        if flag.has_variable and (text := os.environ.get(variable)):
            try:
                value = flag.from_variable(text)
            except argparse.ArgumentTypeError as error:
                parser.error(f"{variable} {error}")
            options.named.add(flag.key)
        setattr(options, flag.key, value)
    return options
