"""The API of `clochectl`, which the daemon serves and a command without one calls by itself."""
