for error in [
    OSError(),
    OSError("a"),
    OSError(2, "gone"),
    OSError(13, "no", "f"),
    OSError(17, "there", "f", None, "g"),
    OSError(999, "odd"),
    FileNotFoundError("f"),
    TimeoutError(2, "kept"),
]:
    print(
        repr(error), "|", error, "|", error.errno, error.strerror, error.filename, error.filename2
    )
