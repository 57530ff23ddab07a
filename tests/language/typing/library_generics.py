"""The library's classes that take type arguments, and its functions' lack of annotations."""

import asyncio
import csv
import dataclasses
import difflib
import functools
import graphlib
import json
import queue
import types

for cls in (
    asyncio.Future,
    asyncio.Queue,
    csv.DictReader,
    csv.DictWriter,
    dataclasses.Field,
    difflib.SequenceMatcher,
    functools.cached_property,
    functools.partialmethod,
    graphlib.TopologicalSorter,
    queue.LifoQueue,
    queue.SimpleQueue,
):
    alias = cls[int]
    print(cls.__name__, type(alias) is types.GenericAlias, alias.__origin__ is cls, alias.__args__)

print(json.dumps.__annotations__, functools.wraps(json.loads)(lambda: None).__annotations__)
print([hasattr(module, "TYPE_CHECKING") for module in (csv, functools, json, types)])
