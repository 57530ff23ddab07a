// The C API, from C.
#include <cloche.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
  ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEXT(of_kind, literal) {of_kind, .size = sizeof(literal) - 1, .text = literal}
#define INT(number) {CLOCHE_INT, .integer = number}

static const cloche_tool kTools[] = {{.name = "echo", .help = "Gives it back."},
                                     {.name = "web.fetch", .is_async = true}};
static const cloche_options kOptions = {.tools = kTools, .tool_count = COUNT(kTools)};

static bool is(cloche_text text, const char* expected) {
  return text.size == strlen(expected) && memcmp(text.data, expected, text.size) == 0;
}

static bool is_str(const cloche_node* node, const char* expected) {
  return node != NULL && node->kind == CLOCHE_STR &&
         is((cloche_text){node->text, node->size}, expected);
}

static cloche_progress run(cloche_session* session, const char* source) {
  cloche_start(session, source, strlen(source), NULL, NULL);
  return cloche_advance(session);
}

static bool gives(cloche_session* session, const char* source, const char* expected) {
  return run(session, source) == CLOCHE_FINISHED && is_str(cloche_value(session), expected);
}

static cloche_call next_call(cloche_session* session) {
  cloche_call call;
  CHECK(cloche_next_call(session, &call));
  return call;
}

static void values_come_out_as_nodes(cloche_session* session) {
  CHECK(run(session, "a = [1.5]\n{'k': a, -2**64: (a, None)}") == CLOCHE_FINISHED);
  const cloche_node* dict = cloche_value(session);
  CHECK(dict->kind == CLOCHE_DICT && dict->size == 4 && cloche_skip(dict) == dict + 8);
  CHECK(is_str(&dict[1], "k") && dict[2].kind == CLOCHE_LIST && dict[3].real == 1.5);
  CHECK(dict[4].kind == CLOCHE_BIG_INT);
  CHECK(is((cloche_text){dict[4].text, dict[4].size}, "-10000000000000000"));
  CHECK(dict[6].kind == CLOCHE_SAME && dict[6].integer == 4 && dict[7].kind == CLOCHE_NONE);
}

static void a_call_can_be_answered_with_its_own_nodes(cloche_session* session) {
  const char* source =
      "from datetime import *\nimport decimal, fractions, uuid, zoneinfo\n"
      "zone = timezone(timedelta(hours=1), 'CET')\n"
      "x = [True, b'\\0', '\\ud800', 3**99, 1j, {(1, frozenset([2]))}, date.max, zone,\n"
      "  time(1, tzinfo=zone), datetime(2025, 1, 2, fold=1, tzinfo=zoneinfo.ZoneInfo('UTC')),\n"
      "  timedelta.min, decimal.Decimal('1.10'), fractions.Fraction(1, 3), uuid.UUID(int=5)]\n"
      "x.append(x)\n"
      "deep = []\nfor _ in range(100_000): deep = [deep]\n"
      "(y, _) = echo((x, deep), flag=1)\n"
      "str(repr(y) == repr(x) and y[-1] is y and y is not x)";
  CHECK(run(session, source) == CLOCHE_WAITING);
  cloche_call call = next_call(session);
  CHECK(call.tool == 0 && call.line == 10 && is_str(&call.keywords[1], "flag"));
  CHECK(!cloche_next_call(session, &(cloche_call){0}));
  CHECK(cloche_reply(session, call.id, call.args + 1, (size_t)call.args->integer));
  CHECK(cloche_advance(session) == CLOCHE_FINISHED && is_str(cloche_value(session), "True"));
}

static void malformed_nodes_are_refused(cloche_session* session) {
  static const struct {
    size_t count;
    cloche_node nodes[4];
  } kCases[] = {
      {0, {INT(1)}},
      {2, {INT(1), INT(2)}},
      {2, {{CLOCHE_LIST, .size = 2}, INT(1)}},
      {1, {{CLOCHE_TUPLE, .size = SIZE_MAX}}},
      {2, {{CLOCHE_DICT, .size = 1}, INT(1)}},
      {2, {{CLOCHE_SET, .size = 1}, {CLOCHE_LIST, .size = 0}}},
      {2, {{CLOCHE_LIST, .size = 1}, {CLOCHE_SAME, .integer = 2}}},
      {3, {{CLOCHE_LIST, .size = 2}, INT(1), {CLOCHE_SAME, .integer = 1}}},
      {4, {{CLOCHE_DATE, .size = 3}, INT(2025), INT(2), INT(30)}},
      {4, {{CLOCHE_DATE, .size = 3}, INT(2025 + ((int64_t)1 << 32)), INT(2), INT(3)}},
      {3, {{CLOCHE_OPAQUE, .size = 2}, TEXT(CLOCHE_STR, "a"), TEXT(CLOCHE_STR, "b")}},
      {1, {TEXT(CLOCHE_STR, "\xff")}},
      {1, {TEXT(CLOCHE_BIG_INT, "-")}},
      {1, {TEXT(CLOCHE_BIG_INT, "1g")}},
      {1, {TEXT(CLOCHE_ZONE_INFO, "Nowhere/Town")}},
      {1, {{CLOCHE_BYTES, .size = 1, .text = NULL}}},
      {1, {{(cloche_kind)7, .size = 0}}},
  };
  CHECK(run(session, "repr(echo())") == CLOCHE_WAITING);
  uint64_t id = next_call(session).id;
  for (size_t i = 0; i < COUNT(kCases); ++i) {
    CHECK(!cloche_reply(session, id, kCases[i].nodes, kCases[i].count));
  }
  CHECK(cloche_reply(session, id, &(cloche_node)TEXT(CLOCHE_BIG_INT, "-000Ff"), 1));
  CHECK(cloche_advance(session) == CLOCHE_FINISHED && is_str(cloche_value(session), "-255"));
}

// Whatever the nodes, the session stays sound.
static void random_nodes_are_taken_or_refused(cloche_session* session) {
  static const cloche_node kPieces[] = {
      INT(1),
      TEXT(CLOCHE_STR, "a"),
      TEXT(CLOCHE_FRACTION, "1/2"),
      {CLOCHE_NONE, .size = 0},
      {CLOCHE_SAME, .integer = 1},
      {CLOCHE_SAME, .integer = 2},
      {CLOCHE_LIST, .size = 1},
      {CLOCHE_TUPLE, .size = 1},
      {CLOCHE_TUPLE, .size = 2},
      {CLOCHE_DICT, .size = 2},
      {CLOCHE_SET, .size = 1},
      {CLOCHE_FROZENSET, .size = 1},
      {CLOCHE_TIMEZONE, .size = 2},
      {CLOCHE_HANDLE, .size = 2},
  };
  uint32_t state = 1;
  int taken = 0;
  for (int round = 0; round < 20000; ++round) {
    cloche_node nodes[7] = {{CLOCHE_DICT, .size = 2}, TEXT(CLOCHE_STR, "x")};
    size_t count = 4 + (size_t)round % 4;
    for (size_t i = 2; i < count; ++i) {
      state = state * 1664525 + 1013904223;
      nodes[i] = kPieces[(state >> 16) % COUNT(kPieces)];
    }
    if (!cloche_set(session, nodes, count)) continue;
    ++taken;
    CHECK(run(session, "repr(x), x") <= CLOCHE_FAILED);
    cloche_value(session);
  }
  CHECK(taken > 100 && gives(session, "'sound'", "sound"));
}

static void async_calls_come_together(cloche_session* session) {
  CHECK(cloche_add_error(session, "Busy", "OSError"));
  const char* source =
      "import asyncio\nslow = asyncio.create_task(web.fetch(1))\n"
      "try: await web.fetch(2)\nexcept Busy: slow.cancel()\nawait asyncio.sleep(100)";
  CHECK(run(session, source) == CLOCHE_WAITING);
  uint64_t ids[3] = {0};
  for (cloche_call call; cloche_next_call(session, &call);) ids[call.args[1].integer] = call.id;
  CHECK(!cloche_fail(session, ids[2], "Unknown", "", 0));
  CHECK(cloche_fail(session, ids[2], "Busy", "", 0));
  uint64_t cancelled = 0;
  do {
    CHECK(cloche_advance(session) == CLOCHE_WAITING);
  } while ((cancelled = cloche_next_cancelled(session)) == 0 && cloche_timeout(session) == 0);
  CHECK(cancelled == ids[1] && cancelled != 0 && cloche_next_cancelled(session) == 0);
  cloche_finish(session);
  CHECK(cloche_get_progress(session) == CLOCHE_FINISHED);
}

static void errors_and_stops_are_reported(cloche_session* session) {
  cloche_report report;
  CHECK(run(session, "x = 1\n{}['k']") == CLOCHE_FAILED && cloche_value(session) == NULL);
  cloche_get_report(session, &report);
  CHECK(is(report.type, "KeyError") && report.line == 2 && is(report.source_line, "{}['k']"));
  cloche_limits limits;
  cloche_default_limits(CLOCHE_ABI, &limits);
  limits.steps = 10000;
  cloche_start(session, "while x: pass", 13, &limits, NULL);
  CHECK(cloche_advance(session) == CLOCHE_STOPPED);
  cloche_get_report(session, &report);
  CHECK(is(report.stopped_by, "steps") && report.steps >= 10000 && report.peak_memory > 0);
  CHECK(cloche_get(session, "x")->integer == 1 && cloche_get(session, "y") == NULL);
  CHECK(is_str(&cloche_variables(session)[2], "int"));
}

static void source_can_be_examined(cloche_session* session) {
  const char* source = "echo()\nimport pandas";
  CHECK(is_str(&cloche_check(session, source, strlen(source))[2], "ModuleNotFoundError"));
  cloche_start(session, source, strlen(source), NULL, NULL);
  cloche_preflight(session, CLOCHE_PREFLIGHT_IMPORTS);
  CHECK(cloche_advance(session) == CLOCHE_FAILED);
  source = "echo()\nunknown";
  cloche_start(session, source, strlen(source), NULL, NULL);
  cloche_preflight(session, CLOCHE_PREFLIGHT_IMPORTS);
  CHECK(cloche_advance(session) == CLOCHE_WAITING);
  cloche_start(session, source, strlen(source), NULL, NULL);
  cloche_preflight(session, CLOCHE_PREFLIGHT_NAMES);
  CHECK(cloche_advance(session) == CLOCHE_FAILED);
  CHECK(cloche_disassemble(session, "x", 1)->size > 0);
  CHECK(cloche_disassemble(session, "(", 1)->size == 0);
  cloche_start_completion(session, "web.f", 5, NULL);
  CHECK(cloche_advance(session) == CLOCHE_FINISHED);
  CHECK(is_str(&cloche_value(session)[1], "web.fetch"));
}

static void a_waiting_session_is_saved_and_forked(cloche_session* session) {
  CHECK(run(session, "'a' + echo('b')") == CLOCHE_WAITING);
  cloche_text key = {"key", 3};
  const cloche_node* blob = cloche_dump(session, &key, &(cloche_text){"note", 4});
  CHECK(blob->kind == CLOCHE_BYTES);
  char error[8] = "";
  CHECK(cloche_load(CLOCHE_ABI, &kOptions, blob->text, blob->size, NULL, error, sizeof error) ==
        NULL);
  CHECK(strlen(error) == sizeof error - 1);
  cloche_session* loaded =
      cloche_load(CLOCHE_ABI, &kOptions, blob->text, blob->size, &key, NULL, 0);
  CHECK(loaded != NULL && memcmp(cloche_annex(loaded)->text, "note", 4) == 0);
  cloche_session* copies[] = {loaded, cloche_fork(session, NULL)};
  for (size_t i = 0; i < COUNT(copies); ++i) {
    CHECK(cloche_get_progress(copies[i]) == CLOCHE_WAITING);
    cloche_call call = next_call(copies[i]);
    CHECK(cloche_reply(copies[i], call.id, call.args + 1, 1));
    CHECK(cloche_advance(copies[i]) == CLOCHE_FINISHED && is_str(cloche_value(copies[i]), "ab"));
    cloche_free(copies[i]);
  }
}

static void a_later_edition_is_refused(cloche_session* session) {
  cloche_limits limits = {.time = 1};
  CHECK(!cloche_default_limits(CLOCHE_ABI + 1, &limits) && limits.time == 1);
  CHECK(cloche_new(CLOCHE_ABI + 1, NULL) == NULL);
  const cloche_node* blob = cloche_dump(session, NULL, NULL);
  char error[100] = "";
  CHECK(!cloche_load(CLOCHE_ABI + 1, NULL, blob->text, blob->size, NULL, error, sizeof error));
  CHECK(strstr(error, "CLOCHE_ABI") != NULL);
  CHECK(strcmp(cloche_version(), CLOCHE_VERSION) == 0);
}

static int64_t read_clock(void* context) { return *(int64_t*)context; }

static void a_pause_counts_toward_no_limit(void) {
  int64_t clock = 0;
  cloche_options options = kOptions;
  options.host = &(cloche_host){.context = &clock, .monotonic = read_clock};
  cloche_session* session = cloche_new(CLOCHE_ABI, &options);
  for (int pauses = 0; pauses < 2; ++pauses) {
    CHECK(run(session, "echo()") == CLOCHE_WAITING);
    uint64_t id = next_call(session).id;
    if (pauses) cloche_pause(session);
    clock += (int64_t)3600 * 1000000000;
    if (pauses) cloche_resume(session);
    cloche_reply(session, id, &(cloche_node)INT(1), 1);
    CHECK(cloche_advance(session) == (pauses ? CLOCHE_FINISHED : CLOCHE_STOPPED));
  }
  cloche_free(session);
}

typedef struct {
  char printed[200];
  cloche_poll wish;
} Context;

static void record(void* context, int stream, const char* text, size_t size) {
  char* printed = ((Context*)context)->printed;
  if (stream == 1 && strlen(printed) + size < 200) strncat(printed, text, size);
}

static cloche_poll wish(void* context, int64_t monotonic) {
  (void)monotonic;
  return ((Context*)context)->wish;
}

static void the_host_hears_and_steers(void) {
  Context context = {"", CLOCHE_CONTINUE};
  cloche_options options = kOptions;
  options.host = &(cloche_host){.context = &context, .print = record, .poll = wish};
  options.modules = (const char* const[]){"time", NULL};
  options.now = &(int64_t){5000000000};
  cloche_session* session = cloche_new(CLOCHE_ABI, &options);
  CHECK(run(session, "import time\nprint(time.time())\nhelp(echo)\nimport re") == CLOCHE_FAILED);
  CHECK(strncmp(context.printed, "5.0\n", 4) == 0 && strstr(context.printed, "Gives it back."));
  context.wish = CLOCHE_YIELD;
  CHECK(run(session, "while True: pass") == CLOCHE_YIELDED);
  cloche_interrupt(session);
  CHECK(cloche_advance(session) == CLOCHE_STOPPED);
  cloche_free(session);
}

int main(void) {
  void (*const tests[])(cloche_session*) = {
      values_come_out_as_nodes,    a_call_can_be_answered_with_its_own_nodes,
      malformed_nodes_are_refused, random_nodes_are_taken_or_refused,
      async_calls_come_together,   errors_and_stops_are_reported,
      source_can_be_examined,      a_waiting_session_is_saved_and_forked,
      a_later_edition_is_refused,
  };
  for (size_t i = 0; i < COUNT(tests); ++i) {
    cloche_session* session = cloche_new(CLOCHE_ABI, &kOptions);
    tests[i](session);
    cloche_free(session);
  }
  a_pause_counts_toward_no_limit();
  the_host_hears_and_steers();
  return 0;
}
