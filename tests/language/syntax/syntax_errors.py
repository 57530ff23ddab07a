SOURCES = r"""
x = (1,
x = [1)
x = 1)
x = 'abc
x = '''abc
x = 09
x = 1_
x = 0b12
x = 1x
x = 1 €
x = $
x = 1 \ 2
x = b'é'
x = 'a' b'b'
x = '\x1'
x = '\N{nothing}'
f'{}'
f'{x'
f'}'
f'{x!z}'
f'{x!}'
f'{x y}'
t'a' 'b'
if x~ pass
if x:~pass
if x = 1: pass
if x:~  a~ b
if x:~        a~	b
a~ b
if x: pass~else: pass~elif y: pass
try: pass~x
try: pass~except: pass~except A: pass
try: pass~except A, B as c: pass
try: pass~except* A: pass~except B: pass
def f():~ try: pass~ except* A: return
print 'a'
f(a b)
f(a=1, b)
f(**a, b)
f(**a, *b)
f(a=1, a=2)
f(a.b=1)
f(a=)
f(x for x in y, 1)
1 = x
f() = x
a + b = x
None = 1
a, 1 = x
a, b += 1
a, b: int
*a = x
*a, *b = x
x = *a
del f()
for 1 in x: pass
with a as f(): pass
(a.b := 1)
x = a if b
{1: 2, 3}
{1:}
[*a for a in b]
[a, b for a in c]
def f(a, a): pass
def f(a=1, b): pass
def f(*): pass
def f(**a, b): pass
def f(/, a): pass
def f: pass
def f[T, T](): pass
return
yield
await x
break
continue
def f(): await x
def f():~ async with a: pass
def f(): [x async for x in y]
def f(): [(yield) for x in y]
async def f():~ yield~ return 1
async def f(): yield from x
nonlocal x
def f(): nonlocal x
def f(x): global x
def f():~ x = 1~ global x
def f():~ print(x)~ global x
def f(): from a import *
[x := 1 for x in y]
[x for x in (y := z)]
def f(a: (yield)): pass
x: (yield)
{a := b: c}
x[a := b:]
f(**a, b=1, *c)
del x.__debug__
import __debug__
from a import __debug__
f(__debug__=1)
match x:~ case A(__debug__=1): pass
def f():~ with (x, *y): pass
match x:~ case _.y: pass
match x:~ case _(): pass
def f(): (yield, 1)
def f(): (yield from x, 1)
def f(): (yield x for x in y)
async def f(): x: await y
def f(): x.y: (z := 1) = 2
from __future__ import annotations~def f(a: (yield)): pass
from a import b,
import a from b
x = 1~from __future__ import annotations
from __future__ import nothing
match x:~ case a: pass~ case 1: pass
match x:~ case [a, a]: pass
match x:~ case [a] | [b]: pass
match x:~ case [*a, *b]: pass
match x:~ case A(a=1, a=2): pass
match x:~ case A(a=1, 2): pass
"""

for source in SOURCES.strip().split("\n"):
    try:
        exec(source.replace("~", "\n"))
    except SyntaxError as error:
        print(f"{source!r}: {type(error).__name__} on line {error.lineno}: {error.msg}")
    else:
        print(f"{source!r}: accepted")

