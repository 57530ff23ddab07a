value, width, text = 3.14159, 9, "é"
print(f"{value} {value:.2f} {value:{width}.{width - 6}} {text!r} {text!a} {text!s:>3} {{}} }}{{")
print(f"{value=} {value = :.1f} {text=!s} {width + 1 = }", f"", f"{''}" "plain" f"{1}")
print(f"{f"{f'{width}'}"} {"\n".join("ab")!r} { {'k': 1}["k"] } {width != 9} {(lambda: 1)()}")
print(rf"\n{width}\{width}", f"\N{BULLET}{width}\t|", f"{1, 2} {*'ab',} {width:=5} {width:}")
print(f"""{
    width  # a comment
    + 1
}
{text:{"*"}^{5}}""")

# ruff: noqa: F541
