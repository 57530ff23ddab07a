// Exceptions are Instances whose payload is an ExceptionState.
#pragma once

#include "vm/function.h"

namespace cloche {

// X(name, base). ExceptionGroup also inherits Exception.
#define CLOCHE_EXCEPTIONS(X)                 \
  X(BaseException, BaseException)            \
  X(Exception, BaseException)                \
  X(GeneratorExit, BaseException)            \
  X(KeyboardInterrupt, BaseException)        \
  X(SystemExit, BaseException)               \
  X(BaseExceptionGroup, BaseException)       \
  X(ExceptionGroup, BaseExceptionGroup)      \
  X(ArithmeticError, Exception)              \
  X(FloatingPointError, ArithmeticError)     \
  X(OverflowError, ArithmeticError)          \
  X(ZeroDivisionError, ArithmeticError)      \
  X(AssertionError, Exception)               \
  X(AttributeError, Exception)               \
  X(BufferError, Exception)                  \
  X(EOFError, Exception)                     \
  X(ImportError, Exception)                  \
  X(ModuleNotFoundError, ImportError)        \
  X(LookupError, Exception)                  \
  X(IndexError, LookupError)                 \
  X(KeyError, LookupError)                   \
  X(MemoryError, Exception)                  \
  X(NameError, Exception)                    \
  X(UnboundLocalError, NameError)            \
  X(OSError, Exception)                      \
  X(BlockingIOError, OSError)                \
  X(ChildProcessError, OSError)              \
  X(ConnectionError, OSError)                \
  X(BrokenPipeError, ConnectionError)        \
  X(ConnectionAbortedError, ConnectionError) \
  X(ConnectionRefusedError, ConnectionError) \
  X(ConnectionResetError, ConnectionError)   \
  X(FileExistsError, OSError)                \
  X(FileNotFoundError, OSError)              \
  X(InterruptedError, OSError)               \
  X(IsADirectoryError, OSError)              \
  X(NotADirectoryError, OSError)             \
  X(PermissionError, OSError)                \
  X(ProcessLookupError, OSError)             \
  X(TimeoutError, OSError)                   \
  X(ReferenceError, Exception)               \
  X(RuntimeError, Exception)                 \
  X(NotImplementedError, RuntimeError)       \
  X(PythonFinalizationError, RuntimeError)   \
  X(RecursionError, RuntimeError)            \
  X(StopAsyncIteration, Exception)           \
  X(StopIteration, Exception)                \
  X(SyntaxError, Exception)                  \
  X(IndentationError, SyntaxError)           \
  X(TabError, IndentationError)              \
  X(SystemError, Exception)                  \
  X(TypeError, Exception)                    \
  X(ValueError, Exception)                   \
  X(UnicodeError, ValueError)                \
  X(UnicodeDecodeError, UnicodeError)        \
  X(UnicodeEncodeError, UnicodeError)        \
  X(UnicodeTranslateError, UnicodeError)     \
  X(Warning, Exception)                      \
  X(BytesWarning, Warning)                   \
  X(DeprecationWarning, Warning)             \
  X(EncodingWarning, Warning)                \
  X(FutureWarning, Warning)                  \
  X(ImportWarning, Warning)                  \
  X(PendingDeprecationWarning, Warning)      \
  X(ResourceWarning, Warning)                \
  X(RuntimeWarning, Warning)                 \
  X(SyntaxWarning, Warning)                  \
  X(UnicodeWarning, Warning)                 \
  X(UserWarning, Warning)

enum class Exc : uint8_t {
#define X(name, base) name,
  CLOCHE_EXCEPTIONS(X)
#undef X
};

// One guest frame that an exception passed through. `next` is nearer to the raise.
struct Traceback : Object {
  static constexpr Kind kKind = Kind::Traceback;

  Traceback* next;
  const Code* code;
  uint32_t line;

  void fields(auto& visit) { visit(maybe(next), code, line); }
};

// The engine raises without calling __init__, so attributes such as `value`, `errno` or `lineno`
// are read from `args` unless `details` has them.
struct ExceptionState : Object {
  static constexpr Kind kKind = Kind::ExceptionState;

  Tuple* args;
  Traceback* traceback;  // this and the other pointers may be null
  Instance* cause;
  Instance* context;
  Dict* details;
  Str* hint;  // advice for whoever fixes the script; never part of str()
  // For NameError, AttributeError, KeyError and ImportError: what was looked for, and in what.
  Value wanted;
  Value searched;
  bool suppress_context;

  void fields(auto& visit) {
    visit(args, maybe(traceback), maybe(cause), maybe(context), maybe(details), maybe(hint),
          maybe(wanted), maybe(searched), suppress_context);
  }
};

// Null unless `value` is an exception.
inline ExceptionState* exception_state(Value value) { return unwrap(value).as<ExceptionState>(); }

// `type` must inherit BaseException. Runs no __init__.
Result<Instance*> make_exception(Vm& vm, Type& type, Tuple& args);

}  // namespace cloche
