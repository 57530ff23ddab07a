"""Makes a target's first inputs, and a dictionary of words, from the project's tests."""

import ast
import random
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

TESTS = Path(__file__).parents[1] / "tests"
LONGEST_INPUT = 4096


def programs(*folders: str) -> Iterator[bytes]:
    for folder in folders or ("language", "limits", "sweeps/scripts"):
        for path in sorted((TESTS / folder).rglob("*.py")):
            if not path.name.endswith(".gen.py"):
                yield path.read_bytes()


def trees(*folders: str) -> Iterator[tuple[bytes, ast.Module]]:
    for source in programs(*(f"language/{folder}" for folder in folders or [""])):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield source, ast.parse(source)


def literals(*folders: str) -> Iterator[bytes]:
    """The strings and bytes in those folders of tests/language."""
    for _, tree in trees(*folders):
        for node in ast.walk(tree):
            match node:
                case ast.Constant(str(text)):
                    yield text.encode(errors="surrogatepass")
                case ast.Constant(bytes(data)):
                    yield data


def statements() -> Iterator[bytes]:
    """Each compound statement at the top of a test, and the source that tests keep in strings."""
    yield from literals("syntax")
    for source, tree in trees():
        lines = source.splitlines(keepends=True)
        for node in tree.body:
            if hasattr(node, "body") or isinstance(node, ast.Match):
                yield b"".join(lines[node.lineno - 1 : node.end_lineno])


def choices() -> Iterator[bytes]:
    """For a target that generates its program, and reads its input only as a row of dice."""
    for first in range(256):
        yield bytes([first, first * 7 % 251])


KINDS = {each.__name__: each for each in (programs, literals, statements, choices)}


def seeds_for(target: Path) -> list[bytes]:
    """Follows the comment `// Seeds: KIND ARGUMENT...` in the target's source."""
    comment = re.search(r"^// Seeds: (\w+)(.*)", target.read_text(), re.MULTILINE)
    if comment is None or comment[1] not in KINDS:
        raise SystemExit(f"{target} needs a comment '// Seeds: KIND', with one of {[*KINDS]}")
    seeds = KINDS[comment[1]](*comment[2].split())
    return sorted({seed for seed in seeds if len(seed) <= LONGEST_INPUT})


def variations(seeds: list[bytes], count: int) -> Iterator[bytes]:
    """The same mutations on every machine. libFuzzer's own depend on addresses, whatever its seed."""
    chance = random.Random(1)

    def cuts(data: bytes) -> tuple[int, int]:
        start = chance.randint(0, len(data))
        return start, start + chance.choice([0, 1, 2, 4, 16])

    for _ in range(count):
        data = chance.choice(seeds)
        for _ in range(chance.randint(1, 3)):
            other = chance.choice(seeds)
            piece = chance.choice(
                [other[slice(*cuts(other))], chance.randbytes(chance.choice([1, 1, 4, 32]))]
            )
            start, end = cuts(data)
            data = data[:start] + piece + data[end:]
        yield data[:LONGEST_INPUT]


def dictionary(seeds: list[bytes]) -> str:
    """The words, escapes and runs of punctuation that the seeds share, in libFuzzer's format."""
    counts: dict[bytes, int] = {}
    for seed in seeds:
        for word in set(re.findall(rb"\w{2,20}|\\.|[^\w\s]{2,4}|[\xc2-\xf4][\x80-\xbf]+", seed)):
            counts[word] = counts.get(word, 0) + 1
    common = sorted(counts, key=lambda word: (-counts[word], word))[:500]
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word[:20]) + '"\n' for word in common)
