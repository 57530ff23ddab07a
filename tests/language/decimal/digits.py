from decimal import Context, Decimal

context = Context(prec=5, Emin=-9, Emax=9, traps=[])
for text in ["-12.50", "0", "1e-11", "inf", "snan3"]:
    number = Decimal(text)
    print(number.as_tuple(), number.adjusted(), context.number_class(number), context.logb(number))
    print(context.next_minus(number), context.next_plus(number), context.next_toward(number, 1))
    print(context.scaleb(number, 2), context.shift(number, 2), context.rotate(number, -1))
    print(context.max(number, 0), context.min_mag(number, 1), number.compare_total(Decimal("0.0")))
print(context.logical_and(1100, 1010), context.logical_invert(101), context.logical_or(2, 1))
print(context)
