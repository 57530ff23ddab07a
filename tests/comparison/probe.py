"""Evaluates expressions and describes how each ended. This file runs on both interpreters."""

import csv
import datetime
import decimal
import io
import json
import math
import operator
import re
import zoneinfo


def then(target, action):
    """`target`, after `action` has changed it."""
    action(target)
    return target


def within(settings, calculation):
    """The result and the signals of a calculation in a decimal context that traps nothing."""
    with decimal.localcontext(decimal.Context(traps=[], **settings)) as context:
        result = calculation()
    return result, sorted(signal.__name__ for signal, raised in context.flags.items() if raised)


def spans(match):
    return match and (match.regs, match.lastindex, match.groupdict())


def compiles(source):
    try:
        compile(source, "source", "exec")
    except SyntaxError:
        return False
    return True


def or_refused(action, operand):
    """For where the words of a TypeError may differ."""
    try:
        return action(operand)
    except TypeError:
        return "refused"


SCOPE = {
    **{each.__name__: each for each in (csv, datetime, io, json, math, operator, re, zoneinfo)},
    **{each.__name__: each for each in (then, within, spans, compiles, or_refused)},
    "Decimal": decimal.Decimal,
    "inf": math.inf,
    "nan": math.nan,
}


def outcome(expression, variables):
    try:
        return ascii(eval(expression, {**SCOPE, **eval(variables, {**SCOPE})}))
    except Exception as error:  # noqa: BLE001
        return f"raises {type(error).__name__}: {str(error)!a}"


def outcomes(expressions, variables):
    """`variables` is the source of a dict, so that each expression gets its own copy."""
    return [outcome(expression, variables) for expression in expressions]
