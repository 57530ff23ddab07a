import binascii

for attempt in (
    lambda: binascii.unhexlify("abc"),
    lambda: binascii.unhexlify("zz"),
    lambda: binascii.unhexlify("é"),
    lambda: binascii.hexlify("a"),
    lambda: binascii.a2b_base64(1),
    lambda: binascii.a2b_base64("YQ="),
    lambda: binascii.a2b_base64("Y"),
    lambda: binascii.a2b_base64("=YQ==", strict_mode=True),
    lambda: binascii.a2b_base64("YQ==Y", strict_mode=True),
    lambda: binascii.a2b_base64("YQ===", strict_mode=True),
    lambda: binascii.a2b_base64("YQ=Y", strict_mode=True),
    lambda: binascii.b2a_uu(bytes(46)),
    lambda: binascii.a2b_uu("#8~"),
):
    try:
        print(attempt())
    except (AssertionError, IndexError, OverflowError, TypeError, ValueError) as error:
        print(f"{type(error).__name__}: {error}")
