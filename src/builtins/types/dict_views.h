// The views and iterators of dict and OrderedDict.
#pragma once

#include "vm/protocols.h"

namespace cloche {

enum class DictPart : uint8_t { Keys, Values, Items };
// Which class a view or iterator says that it belongs to.
enum class DictFamily : uint8_t { Plain, Ordered };
enum class Direction : uint8_t { Forward, Backward };

Result<Value> make_dict_view(Vm& vm, const Dict& dict, DictPart part, DictFamily family);
Result<Value> make_dict_iterator(Vm& vm, const Dict& dict, DictPart part, DictFamily family,
                                 Direction direction);
// The dict behind a plain view of keys; null for any other value.
const Dict* dict_of_keys(Value value);

// The types of the views and iterators, for dict's table.
extern const Members kDictViewTypes;

// keys(), values(), items(), __iter__() and __reversed__(), for the type's table.
template <DictPart kPart, DictFamily kFamily>
Result<Value> dict_view(Vm& vm, const Dict& self) {
  return make_dict_view(vm, self, kPart, kFamily);
}
template <Direction kDirection, DictFamily kFamily>
Result<Value> dict_iterate(Vm& vm, const Dict& self) {
  return make_dict_iterator(vm, self, DictPart::Keys, kFamily, kDirection);
}

}  // namespace cloche
