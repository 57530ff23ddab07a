// The C API of cloche, a sandboxed Python interpreter. docs/c.md is the manual.
//
// Text is UTF-8, in which a lone surrogate takes three bytes. What a session gives by pointer is
// good until the next call with that session, but for cloche_reply() and cloche_fail(), which keep
// it. One thread at a time may use a session, cloche_interrupt() aside.
#ifndef CLOCHE_H
#define CLOCHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef CLOCHE_API
#define CLOCHE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

// The edition of this header's structs and enums. Pass it wherever a function takes `abi`. A later
// edition may append fields to any struct but cloche_text and cloche_node, and add values to any
// enum. A session reads and writes the structs of the edition that it was made for, and gives no
// later value, so a compiled program works with every later library.
#define CLOCHE_ABI 1

typedef struct cloche_session cloche_session;

// No NUL ends it.
typedef struct cloche_text {
  const char* data;
  size_t size;
} cloche_text;

// --- Values ---

typedef enum cloche_kind {
  CLOCHE_NONE = 0,
  CLOCHE_BOOL = 1,   // `integer` is 0 or 1
  CLOCHE_INT = 2,    // `integer`
  CLOCHE_FLOAT = 3,  // `real`
  CLOCHE_SAME = 4,   // the very object of the compound node that stands `integer` nodes earlier

  // `size` bytes at `text`.
  CLOCHE_STR = 16,
  CLOCHE_BYTES = 17,
  CLOCHE_BIG_INT = 18,  // hexadecimal digits, after a "-" if it is negative
  CLOCHE_DECIMAL = 19,
  CLOCHE_FRACTION = 20,
  CLOCHE_UUID = 21,
  CLOCHE_ZONE_INFO = 22,  // "Europe/Paris"

  // Compounds: the next `size` values are its parts. In what a session gives, `integer` counts all
  // the nodes of those parts.
  CLOCHE_LIST = 32,
  CLOCHE_TUPLE = 33,
  CLOCHE_DICT = 34,  // keys and values in turn, so `size` is even
  CLOCHE_SET = 35,
  CLOCHE_FROZENSET = 36,
  CLOCHE_COMPLEX = 37,    // two FLOATs
  CLOCHE_DATE = 38,       // INTs: year, month, day
  CLOCHE_TIME = 39,       // INTs: hour, minute, second, microsecond, fold. Then a zone or NONE
  CLOCHE_DATETIME = 40,   // the parts of a date, and then those of a time
  CLOCHE_TIMEDELTA = 41,  // INTs: days, seconds, microseconds
  CLOCHE_TIMEZONE = 42,   // an INT of microseconds east of UTC, and a STR for its name or NONE
  CLOCHE_HANDLE = 43,     // an INT for an object of the host, and a STR: its type, or out, "handle"
  CLOCHE_OPAQUE = 44      // STRs of the type and repr of a script's object. It cannot go in
} cloche_kind;

// A value is a run of nodes, each compound followed by its parts.
typedef struct cloche_node {
  cloche_kind kind;
  size_t size;
  union {
    int64_t integer;
    double real;
    const char* text;
  };
} cloche_node;

// The node after the whole of a value that a session gave.
static inline const cloche_node* cloche_skip(const cloche_node* value) {
  return value + 1 + (value->kind >= CLOCHE_LIST ? value->integer : 0);
}

// --- Sessions ---

// What one cell may use. INFINITY and UINT64_MAX lift a limit.
typedef struct cloche_limits {
  double time;  // seconds of running, waits not counted
  double wall;  // seconds, waits counted
  uint64_t memory;
  uint64_t output;
  uint64_t tool_calls;
  uint64_t recursion;
  uint64_t steps;
} cloche_limits;

typedef enum cloche_poll {
  CLOCHE_CONTINUE = 0,
  CLOCHE_YIELD = 1,  // cloche_advance() gives CLOCHE_YIELDED at the next safe point
  CLOCHE_INTERRUPT = 2
} cloche_poll;

// Each callback gets `context`, and must not use the session. For one that is null, the session
// uses the process's streams, clocks and entropy, and /usr/share/zoneinfo.
typedef struct cloche_host {
  void* context;
  // `stream` is 1 for stdout and 2 for stderr.
  void (*print)(void* context, int stream, const char* text, size_t size);
  // Called about every 100 µs of work, with a reading of `monotonic`.
  cloche_poll (*poll)(void* context, int64_t monotonic);
  int64_t (*monotonic)(void* context);  // nanoseconds
  int64_t (*now)(void* context);        // nanoseconds since 1970
  void (*entropy)(void* context, char* bytes, size_t size);
  // Gives the size of the zone's TZif data, or 0, and copies the data if it fits in `room`.
  size_t (*time_zone)(void* context, const char* name, size_t size, char* data, size_t room);
} cloche_host;

typedef struct cloche_tool {
  const char* name;  // "crm.find" is in the namespace crm
  const char* help;  // what help() prints, or null
  bool is_async;     // calling it gives a coroutine, and many calls may be open at once
} cloche_tool;

// All zeros gives the defaults. A session copies what it needs.
typedef struct cloche_options {
  const cloche_host* host;
  const cloche_limits* limits;
  const cloche_tool* tools;
  size_t tool_count;
  const char* const* modules;  // the only library modules that scripts may import, then a null
  const int64_t* now;          // pins the clock, in nanoseconds since 1970
  const uint64_t* seed;        // pins the entropy
} cloche_options;

// The library's release, such as "0.1.0".
CLOCHE_API const char* cloche_version(void);
// False, with nothing written, if the library is older than `abi`.
CLOCHE_API bool cloche_default_limits(int abi, cloche_limits* limits);

// `options` may be null. Gives null if the library is older than `abi`, a tool's name is not UTF-8,
// or the tools pass `memory`.
CLOCHE_API cloche_session* cloche_new(int abi, const cloche_options* options);
// Does nothing for null.
CLOCHE_API void cloche_free(cloche_session* session);
// An exception class for cloche_fail(), which scripts can catch. `base` is builtin or was added.
CLOCHE_API bool cloche_add_error(cloche_session* session, const char* name, const char* base);

// --- Running a cell ---

typedef enum cloche_progress {
  CLOCHE_FINISHED = 0,  // see cloche_value()
  CLOCHE_FAILED = 1,    // see cloche_get_report()
  CLOCHE_STOPPED = 2,   // see cloche_get_report()
  CLOCHE_WAITING = 3,   // see cloche_next_call() and cloche_timeout()
  CLOCHE_YIELDED = 4    // because `poll` asked
} cloche_progress;

typedef enum cloche_preflight_level {
  CLOCHE_PREFLIGHT_IMPORTS = 0,  // it imports what is missing
  CLOCHE_PREFLIGHT_NAMES = 1     // anything that cloche_check() finds
} cloche_preflight_level;

// Drops any cell under way, and compiles. cloche_advance() reports a fault in the source. Null
// `limits` are the session's, and a null `filename` is "<cell>".
CLOCHE_API void cloche_start(cloche_session* session, const char* source, size_t size,
                             const cloche_limits* limits, const char* filename);
// Starts a cell whose value lists what the dotted name at the end of `text` may become.
CLOCHE_API void cloche_start_completion(cloche_session* session, const char* text, size_t size,
                                        const cloche_limits* limits);
// Makes the cell that was just started fail, with nothing run, if it has a problem of that level.
CLOCHE_API void cloche_preflight(cloche_session* session, cloche_preflight_level level);
// Runs until the host has something to do.
CLOCHE_API cloche_progress cloche_advance(cloche_session* session);
// What cloche_advance() last gave. It is CLOCHE_YIELDED for a cell that was only started.
CLOCHE_API cloche_progress cloche_get_progress(const cloche_session* session);
// Safe from any thread and from a signal handler. A host that is waiting must still advance.
CLOCHE_API void cloche_interrupt(cloche_session* session);

typedef struct cloche_report {
  cloche_text stopped_by;  // "time", "tool_calls", "interrupt" and so on, or empty
  cloche_text type;        // of the exception
  cloche_text message;
  cloche_text source_line;
  cloche_text traceback;
  cloche_text hint;
  uint32_t line;  // 0 when there is none
  double time;
  uint64_t steps;
  uint64_t peak_memory;
} cloche_report;

// The value of a cell that has finished. Null if there is none, or no memory for the nodes.
CLOCHE_API const cloche_node* cloche_value(cloche_session* session);
// Of a cell that has ended. The usage is also good after cloche_pause().
CLOCHE_API void cloche_get_report(const cloche_session* session, cloche_report* report);

// --- While waiting: answer a call or let the timeout pass, and then advance ---

typedef struct cloche_call {
  uint64_t id;                  // counts from 1 through the session
  size_t tool;                  // its place among the options' tools
  uint32_t line;                // of the script
  const cloche_node* args;      // a TUPLE. Null if there is no memory for the nodes
  const cloche_node* keywords;  // a DICT, which follows `args`
} cloche_call;

// Takes the next of the calls that were made since the session last advanced. False if none is
// left.
CLOCHE_API bool cloche_next_call(cloche_session* session, cloche_call* call);
// Takes the id of an earlier call whose reply is no longer wanted. 0 if none is left.
CLOCHE_API uint64_t cloche_next_cancelled(cloche_session* session);
// Seconds until a sleep ends or `wall` is reached. May be infinite.
CLOCHE_API double cloche_timeout(const cloche_session* session);
// Answers with the one value that the `count` nodes make. Gives false, and leaves the call as it
// was, if it is not open, if the nodes are malformed, or if they pass a limit, which stops the
// cell.
CLOCHE_API bool cloche_reply(cloche_session* session, uint64_t call, const cloche_node* value,
                             size_t count);
// Raises an exception in the script. False unless the call is open and `type` is builtin or added.
// It cannot be an exception group.
CLOCHE_API bool cloche_fail(cloche_session* session, uint64_t call, const char* type,
                            const char* message, size_t size);
// Ends the cell here as finished, with the value None. No `except` or `finally` runs.
CLOCHE_API void cloche_finish(cloche_session* session);
// The time between these two counts toward no limit or sleep. Resume before answering or advancing.
CLOCHE_API void cloche_pause(cloche_session* session);
CLOCHE_API void cloche_resume(cloche_session* session);

// --- Variables and source. What gives nodes gives null if there is no memory for them. ---

// Sets a variable for each entry of a DICT whose keys are STRs. False as for cloche_reply().
CLOCHE_API bool cloche_set(cloche_session* session, const cloche_node* dict, size_t count);
// Null if there is no such variable. Runs no script code, so all but plain data is OPAQUE.
CLOCHE_API const cloche_node* cloche_get(cloche_session* session, const char* name);
// A DICT of summaries by name, such as "list of 40".
CLOCHE_API const cloche_node* cloche_variables(cloche_session* session);
// A LIST with a TUPLE of type, message, line and hint for each problem that can be seen without
// running `source`. Drops any cell under way.
CLOCHE_API const cloche_node* cloche_check(cloche_session* session, const char* source,
                                           size_t size);
// A STR of the bytecode, for people to read. It is empty if `source` does not compile.
CLOCHE_API const cloche_node* cloche_disassemble(cloche_session* session, const char* source,
                                                 size_t size);

// --- Snapshots. A `key` authenticates one, and may be null. ---

// A BYTES of the whole session, with `annex` (which may be null) inside, or a STR that says why
// not.
CLOCHE_API const cloche_node* cloche_dump(cloche_session* session, const cloche_text* key,
                                          const cloche_text* annex);
// Tools are matched by name, and cloche_next_call() gives every call that is still open. On failure
// it gives null, and puts as much of the reason as fits in `error`, with a NUL.
CLOCHE_API cloche_session* cloche_load(int abi, const cloche_options* options, const char* snapshot,
                                       size_t size, const cloche_text* key, char* error,
                                       size_t error_size);
// A BYTES of the annex that the session was loaded with.
CLOCHE_API const cloche_node* cloche_annex(cloche_session* session);
// An independent copy, whose open calls come as after a load. A null `host` is the session's own.
// Gives null if memory has run out.
CLOCHE_API cloche_session* cloche_fork(const cloche_session* session, const cloche_host* host);

#ifdef __cplusplus
}
#endif

#endif
