"""Advice that helps whoever wrote a script to fix it in one try."""

import builtins

from _classes import ModuleType
from _core import MISSING, is_frozen
from _host import Handle
from _prelude import absent
from _prelude.wording import plural
from _system import clues, has_module, module_names, names_in_scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MOST_CANDIDATES = 750
LONGEST_NAME = 40
MOST_KEYS_SHOWN = 12

NO_OUTSIDE = "The sandbox has no files, network or processes: use the tools that the host provides."
NO_THREADS = "There are no threads or processes here. Use asyncio to wait for many things at once."
NO_FINALIZERS = "Objects have no finalizers here. Clean up in a with or finally block."
NO_WEAK_REFERENCES = "There are no weak references here. Hold an ordinary one."
NO_FRAMES = "Frame and code objects are left out of the sandbox on purpose."
NO_PACKAGES = "Packages cannot be installed here. Use lists, dicts and the built-in modules."
LACKING = "CPython has {}, but this sandbox does not."
AWAIT = "That is a coroutine: did you forget to await it?"
NOT_AWAITABLE = ("An asyncio.Future, a coroutine or an awaitable is", "a coroutine was expected")


def by_name(advice: dict[str, str]) -> dict[str, str]:
    return {name: text for names, text in advice.items() for name in names.split()}


NAMES = by_name(
    {
        "open __file__": NO_OUTSIDE,
        "input": "Nobody is at a keyboard. Data comes in as variables and from the host's tools.",
        "memoryview": "memoryview is left out on purpose. Slice the bytes or bytearray itself.",
        "breakpoint": NO_FRAMES,
        "__package__ __spec__ __loader__": "A script is not imported, so it has no such name.",
        "__builtins__": "Import builtins.",
        "null nil undefined": "Did you mean None?",
    }
)
ATTRIBUTES = by_name(
    {
        "gi_frame gi_code cr_frame cr_code ag_frame ag_code tb_frame _getframe currentframe "
        "getsource": NO_FRAMES,
        "__code__": f"{NO_FRAMES} For a function's parameters, use inspect.signature().",
        "__globals__ __builtins__": "A function's globals are left out on purpose. Use globals().",
        "__subclasses__": "Classes keep no list of subclasses. Collect them in __init_subclass__.",
        "__weakref__": NO_WEAK_REFERENCES,
        "__del__": NO_FINALIZERS,
    }
)
MODULES = by_name(
    {
        "os pathlib shutil glob tempfile subprocess socket ssl select signal sqlite3 http smtplib "
        "urllib urllib3 requests httpx aiohttp boto3 webbrowser": NO_OUTSIDE,
        "threading _thread multiprocessing concurrent": NO_THREADS,
        "weakref": NO_WEAK_REFERENCES,
        "gc atexit": NO_FINALIZERS,
        "dis pdb marshal": NO_FRAMES,
        "pickle shelve": "Use json to turn data into text.",
        "numpy pandas scipy sklearn matplotlib polars sympy torch pip": NO_PACKAGES,
    }
)


def distance(left: str, right: str) -> int:
    """The insertions, deletions, replacements and swaps that turn one into the other."""
    older, old = [], list(range(len(right) + 1))
    for i, letter in enumerate(left):
        row = [i + 1]
        for j, other in enumerate(right):
            cost = min(old[j] + (letter != other), old[j + 1] + 1, row[j] + 1)
            if i and j and letter == right[j - 1] and other == left[i - 1]:
                cost = min(cost, older[j - 1] + 1)
            row.append(cost)
        older, old = old, row
    return old[-1]


def folded(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def nearest(wanted: str, candidates: Iterable) -> str | None:
    if len(wanted) > LONGEST_NAME:
        return None
    target = folded(wanted)
    letters = set(target)
    best, to_beat = None, min((len(target) + 1) // 3, 3) + 1
    for _, name in zip(range(MOST_CANDIDATES), candidates):
        if type(name) is not str or name == wanted or len(name) > LONGEST_NAME:
            continue
        if name.startswith(".") or (name.startswith("__") and not wanted.startswith("_")):
            continue
        other = folded(name)
        if abs(len(other) - len(target)) < to_beat and len(letters - set(other)) < to_beat:
            cost = distance(target, other)
            if cost < to_beat:
                best, to_beat = name, cost
    return best


def suggest(wanted: object, candidates: Iterable) -> str:
    found = nearest(wanted, candidates) if type(wanted) is str else None
    return "" if found is None else f"Did you mean {found!r}?"


def key_text(key: object) -> str:
    if type(key) is str:
        return key[:LONGEST_NAME] if key[:LONGEST_NAME].isidentifier() else repr(key[:LONGEST_NAME])
    is_short = key is None or (type(key) in (int, bool, float) and abs(key) < 1e30)
    return repr(key) if is_short else f"<{type(key).__name__}>"


def describe_keys(mapping: dict) -> str:
    shown = [key_text(key) for _, key in zip(range(MOST_KEYS_SHOWN), dict.keys(mapping))]
    if not shown:
        return "That dict is empty."
    others = dict.__len__(mapping) - len(shown)
    more = f" and {others} more" if others else ""
    return f"That dict has the {plural(len(shown), 'key')} {', '.join(shown)}{more}."


def key_hint(key: object, mapping: object) -> str:
    if not isinstance(mapping, dict):
        return ""
    guess = suggest(key, dict.keys(mapping))
    if type(key) is int and abs(key) < 1e30 and str(key) in mapping:
        guess = f"Did you mean {str(key)!r}?"
    elif type(key) is str and len(key) < 30 and key.isdecimal() and int(key) in mapping:
        guess = f"Did you mean {int(key)}?"
    return f"{describe_keys(mapping)} {guess}".rstrip()


def lacking(name: str, owner: object) -> str:
    """Says so if `name` is one that CPython has on that module, class or instance."""
    if type(owner) is ModuleType:
        table, owners = absent.FROM_MODULES, [owner.__name__]
    else:
        classes = (*(owner.__mro__ if isinstance(owner, type) else ()), *type(owner).__mro__)
        table, owners = absent.FROM_CLASSES, [cls.__name__ for cls in classes if is_frozen(cls)]
    for known in owners:
        if name in table.get(known, "").split():
            return LACKING.format(name if known == "builtins" else f"{known}.{name}")
    return ""


def name_hint(name: str, variables: list) -> str:
    if name in NAMES:
        return NAMES[name]
    if name in module_names():
        return f"Did you forget to import {name!r}?"
    advice = MODULES.get(name) or lacking(name, builtins)
    return advice or suggest(name, [*variables, *dir(builtins)])


def attribute_hint(name: str, owner: object) -> str:
    if name in ATTRIBUTES:
        return ATTRIBUTES[name]
    if type(owner) is Handle:
        return "That is an object of the host. A script can only pass it back to a tool."
    if isinstance(owner, dict) and name in owner:
        return f"That is a dict: write [{name!r}]."
    if owner is MISSING or owner is None:
        return ""
    if type(owner) is ModuleType and f"{owner.__name__}.{name}" in absent.MODULES.split():
        return module_hint(f"{owner.__name__}.{name}")
    return lacking(name, owner) or suggest(name, dir(owner))


def keyword_hint(message: str) -> str:
    """For a tool, whose host has put the signature in the message."""
    problem, _, signature = message.partition(". Signature: ")
    _, is_unexpected, wanted = problem.partition("unexpected keyword argument ")
    parameters = signature.partition("(")[2].split(", ") if is_unexpected else []
    names = [text.partition(":")[0].partition("=")[0].partition(")")[0] for text in parameters]
    return suggest(wanted.strip("'"), [name for name in names if name.isidentifier()])


def module_hint(name: str) -> str:
    available = sorted([known for known in module_names() if "." not in known])
    listing = (
        f"Modules here: {', '.join(available)}." if available else "No module can be imported."
    )
    if has_module(name):
        return f"The host does not allow {name!r}. {listing}"
    advice = MODULES.get(name.partition(".")[0], "")
    if advice and advice != NO_PACKAGES:
        return advice
    if name in absent.MODULES.split():
        advice = LACKING.format(f"the module {name!r}")
    return f"{advice or suggest(name, available)} {listing}".lstrip()


def mentions_coroutine(message: str) -> bool:
    forms = ("'coroutine'", '"coroutine"', "type coroutine", "not coroutine", "coroutine.__")
    return any(form in message for form in forms)


def hint_for(error: BaseException, message: str) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    given, wanted, searched = clues(error)
    if given is not MISSING:
        return given
    if isinstance(error, (TypeError, AttributeError)) and mentions_coroutine(message):
        return AWAIT
    if isinstance(error, TypeError) and ". Signature: " in message:
        return keyword_hint(message)
    if isinstance(error, TypeError) and message.endswith("can't be awaited"):
        return "That is a result already: drop the await."
    if isinstance(error, TypeError) and message.startswith(NOT_AWAITABLE):
        return "That is a result already. Call sync tools and functions one after another."
    if isinstance(error, RecursionError):
        return "Look for a missing base case, use a loop, or call sys.setrecursionlimit()."
    if isinstance(error, KeyError):
        return key_hint(wanted, searched)
    if type(wanted) is not str or isinstance(error, UnboundLocalError):
        return ""
    if isinstance(error, NameError):
        return name_hint(wanted, names_in_scope(error.__traceback__))
    if isinstance(error, ModuleNotFoundError):
        return module_hint(wanted)
    return attribute_hint(wanted, searched)
