// What is left to do on values from the host before a script may see them.
//
// A Fraction and a UUID are made from text by library code, which the host cannot run. So each
// arrives as a blank instance, and `_prelude.tools.receive` fills it and puts it where it is a key.
#pragma once

#include "vm/protocols.h"

namespace cloche {

class Arrivals {
 public:
  // Stands for type(text).
  Result<Value> add_blank(Vm& vm, const LibraryName& type, Str& text);
  // Adds to a dict or set, now or in `receive`. A set ignores `item`.
  Status insert(Vm& vm, Value container, Value key, Value item);

  bool empty() const { return steps_ == nullptr; }
  // The argument of `receive`.
  List* take() { return std::exchange(*this, {}).steps_; }

  void fields(auto& visit) { visit(maybe(steps_), maybe(held_back_)); }

 private:
  Status add_step(Vm& vm, std::initializer_list<Value> step);
  Result<bool> must_wait(Vm& vm, Value container, Value key) const;

  List* steps_ = nullptr;      // (blank, text) and (container, key, item)
  Dict* held_back_ = nullptr;  // by id(): the containers with an insertion among the steps
};

// The primitives of `receive`. The first gives `blank` the attributes of `made`.
Status become(Vm& vm, Instance& blank, Instance& made);
Status insert_now(Vm& vm, Value container, Value key, Value item);

}  // namespace cloche
