"""The slow paths of builtins and opcodes: all that must run guest code."""
