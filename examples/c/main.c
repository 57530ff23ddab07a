// Runs a script that calls a tool, and prints its value.
#include <cloche.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static const char kScript[] =
    "orders = get_orders(7)\n"
    "print(len(orders), 'orders')\n"
    "sum(order['total'] for order in orders)\n";

static void get_orders(cloche_session* session, const cloche_call* call) {
  const cloche_node* args = call->args;
  if (args == NULL || args->size != 1 || args[1].kind != CLOCHE_INT || args[1].integer != 7) {
    const char* why = "no such customer";
    cloche_fail(session, call->id, "KeyError", why, strlen(why));
    return;
  }
  // [{"total": 120}, {"total": 35}]
  const cloche_node orders[] = {
      {CLOCHE_LIST, .size = 2},
      {CLOCHE_DICT, .size = 2},
      {CLOCHE_STR, .size = 5, .text = "total"},
      {CLOCHE_INT, .integer = 120},
      {CLOCHE_DICT, .size = 2},
      {CLOCHE_STR, .size = 5, .text = "total"},
      {CLOCHE_INT, .integer = 35},
  };
  cloche_reply(session, call->id, orders, sizeof orders / sizeof *orders);
}

int main(void) {
  const cloche_tool tools[] = {{.name = "get_orders"}};
  cloche_limits limits;
  cloche_default_limits(CLOCHE_ABI, &limits);
  limits.memory = 64 << 20;
  cloche_session* session =
      cloche_new(CLOCHE_ABI, &(cloche_options){.limits = &limits, .tools = tools, .tool_count = 1});
  if (session == NULL) return 1;

  cloche_start(session, kScript, strlen(kScript), NULL, NULL);
  while (cloche_advance(session) == CLOCHE_WAITING) {
    for (cloche_call call; cloche_next_call(session, &call);) get_orders(session, &call);
    // It is 0 once a call has been answered, and more while the script sleeps.
    double seconds = cloche_timeout(session);
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
  }

  const cloche_node* value = cloche_value(session);
  bool is_ok = value != NULL && value->kind == CLOCHE_INT;
  if (is_ok) {
    printf("total: %" PRId64 "\n", value->integer);
  } else {
    cloche_report report;
    cloche_get_report(session, &report);
    fprintf(stderr, "%.*s\n", (int)report.message.size, report.message.data);
  }
  cloche_free(session);
  return is_ok ? 0 : 1;
}
