"""Valid statements with a few tokens changed: both compilers accept them, or both refuse."""

import random

import pytest

# `~` starts an indented line, and `^` one at the margin.
STATEMENTS = """\
def f ( a , / , b = 1 , * c , d , ** e ) -> x : pass
async def f ( ) : ~ async with a as b , c as ( d , e ) : await x
async def f ( ) : ~ async for a , * b in c : yield x
def f ( ) : ~ x : int = ( yield from a )
def f ( ) : ~ with ( a , b as c , ) : return * a , b
def f ( ) : ~ global a ; a += 1 ; del a [ 1 : 2 , :: 3 ] , b . c
class A [ T : int = x , * U , ** P ] ( B , * c , d = 1 , ** e ) : x : int = 1
x = lambda a , * , b = 1 , ** c : ( y := a ) if b else c
async def f ( ) : ~ return { a : b async for a in c if await d }
x = { ** a , b : c , } , { * a , b } , [ a for a , b in c if d ]
f ( a for a in b ) ( * a , b = 1 , * c , ** d )
match a , * b : ~ case [ 1 , * c ] | ( - 1 + 2j , c ) if d : pass
match a : ~ case A . B ( b = { 'a' : _ , c . d : e , ** f } ) as g : pass
try : pass ^ except ( A , B ) as e : raise a from b ^ else : pass ^ finally : pass
from . . a . b import ( c as d , e , ) ; import a . b as c , d
for a . b , c [ 0 ] in * d , e : break ^ else : pass
x = f'{ a ! r : { b } }' 'a' f'{ c = }'
""".splitlines()
PIECES = [statement.split() for statement in STATEMENTS] + [["__debug__"], ["_"]]


def changed(tokens, choices):
    donor = choices.choice(PIECES)
    start, at = choices.randrange(len(donor)), choices.randrange(len(tokens))
    graft = donor[start : start + choices.choice([0, 1, 1, 2, 3])]
    text = " ".join(tokens[:at] + graft + tokens[at + choices.randrange(3) :])
    return text.replace(" ~ ", "\n ").replace(" ^ ", "\n")


@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_changed_statement(same, statement):
    choices = random.Random(statement)
    sources = sorted({changed(statement.split(), choices) for _ in range(1500)})
    same(*[f"compiles({source!a})" for source in sources])
