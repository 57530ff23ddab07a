// Checks the names that the patterns of a match statement capture, and numbers them.
#pragma once

#include "parser/pair_map.h"
#include "parser/tree.h"
#include "support/vec.h"

namespace cloche::syntax {

class CaptureChecker {
 public:
  explicit CaptureChecker(Source& source)
      : source_(source),
        bindings_(source.arena()),
        taken_(source.meter()),
        mentions_(source.meter()) {}

  // Fills in Case::bindings and each Capture::binding. Gives the pattern's captures and the
  // expressions that it evaluates, in order, until the next call.
  Result<std::span<Node*>> check(Case& node, bool may_be_irrefutable);

 private:
  // A name that a case captures.
  struct Binding {
    uint32_t number;  // its position plus one
    bool is_taken;
  };

  Status pattern(Node& node, bool may_be_irrefutable);
  Status capture(Capture& node, bool may_be_irrefutable);
  Status alternatives(Sequence& node, bool may_be_irrefutable);
  Status release(size_t from);

  Source& source_;
  Case* case_ = nullptr;
  PairMap<Binding> bindings_;
  Vec<StringId> taken_;  // the names that the pattern has captured so far
  Vec<Node*> mentions_;
};

}  // namespace cloche::syntax
