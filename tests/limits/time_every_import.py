# expect: time
# Each module is built for the first time.
import abc, array, ast, asyncio, base64, binascii, bisect, calendar, cmath, codecs, collections
import colorsys, contextlib, contextvars, copy, csv, dataclasses, datetime, decimal, difflib, enum
import fnmatch, fractions, functools, graphlib, hashlib, heapq, hmac, html.parser, inspect, io
import ipaddress, itertools, json, logging, math, numbers, operator, pprint, queue, random, re
import reprlib, secrets, shlex, statistics, string, struct, textwrap, time, timeit, tomllib
import traceback, types, typing, unicodedata, urllib.parse, uuid, warnings, zoneinfo
while True:
    pass
