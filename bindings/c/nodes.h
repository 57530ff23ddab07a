// Between the engine's values and runs of nodes. Neither direction recurses.
#pragma once

#include <cloche.h>

#include <span>
#include <string_view>

#include "cloche/value.h"
#include "growable.h"

namespace cloche::c {

// The value that `nodes` make, or no value if they are malformed or pass a limit.
api::Value build_value(api::Builder build, std::span<const cloche_node> nodes);

// Gathers the nodes that a session gives. They point to text that the caller keeps.
class NodeWriter {
 public:
  // Drops the nodes so far.
  void begin();
  // The first node, or null if memory ran out.
  const cloche_node* end();

  // Parts that it shares with the values since begin() become CLOCHE_SAME.
  void value(api::Value root);
  void integer(int64_t number) { add({.kind = CLOCHE_INT, .size = 0, .integer = number}); }
  void text(cloche_kind kind, std::string_view text) {
    add({.kind = kind, .size = text.size(), .text = text.data()});
  }
  // The values that come before close() are its parts.
  size_t open(cloche_kind kind, size_t size);
  void close(size_t compound);

 private:
  struct Frame {
    size_t node;
    api::Value::Iterator next;
    bool is_at_mapped;
  };
  struct Seen {
    uint64_t identity;
    size_t node;
  };

  void add(const cloche_node& node) { failed_ = failed_ || !nodes_.append(node); }
  void enter(api::Value value);
  bool repeats(api::Value value);
  Seen& slot_of(uint64_t identity) const;
  void big_int(api::BigInt number);
  void zone(const api::TimeZone& zone);
  void moment(cloche_kind kind, const api::DateTime& parts);

  Growable<cloche_node> nodes_;
  Growable<char> digits_;  // of big integers, whose nodes hold an offset until end()
  Growable<Frame> stack_;
  Growable<Seen> seen_;  // a hash table, at most half full
  size_t seen_count_ = 0;
  bool failed_ = false;
};

}  // namespace cloche::c
