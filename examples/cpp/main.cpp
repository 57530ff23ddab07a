// Runs a script that calls a tool, and prints its value.
#include <cloche/cloche.h>

#include <chrono>
#include <iostream>
#include <thread>

namespace {

constexpr const char* kScript = R"(
orders = get_orders(who)
print(len(orders), "orders")
sum(order["total"] for order in orders)
)";

void get_orders(cloche::Session& session, const cloche::Call& call) {
  if (call.args[0].as_int() != 7) {
    session.fail(call.id, "KeyError", "no such customer");
    return;
  }
  cloche::Builder build = session.builder();
  cloche::Value orders = build.list();
  for (int total : {120, 35}) {
    cloche::Value order = build.dict();
    build.put(order, build.str("total"), build.integer(total));
    build.add(orders, order);
  }
  session.reply(call.id, orders);
}

}  // namespace

int main() {
  cloche::SystemHost host;
  cloche::Session session(host, {.limits = {.time = 2, .memory = 64 << 20}});
  session.add_tool("get_orders");
  session.set("who", session.builder().integer(7));

  session.start(kScript);
  cloche::Progress progress = session.advance();
  for (; progress == cloche::Progress::Waiting; progress = session.advance()) {
    for (const cloche::Call& call : session.calls()) get_orders(session, call);
    // Zero once the script has its reply; otherwise it is asleep.
    std::this_thread::sleep_for(std::chrono::duration<double>(session.timeout()));
  }

  if (progress != cloche::Progress::Finished) {
    std::cerr << session.error().message << '\n' << session.error().traceback;
    return 1;
  }
  std::cout << session.value().as_int().value_or(0) << '\n';
}
