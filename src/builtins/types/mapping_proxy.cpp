#include "builtins/types/mapping_proxy.h"

#include "builtins/types/containers.h"

namespace cloche {
namespace {

struct MappingProxy : Native {
  static constexpr const TypeSpec& kType = kMappingProxyType;
  Value mapping;

  // What an operator may pass to the other operand's methods.
  Result<Value> operand(Vm& vm) const {
    if (const Dict* dict = mapping.as<Dict>()) return dict->copy(vm);
    return mapping;
  }
  void fields(auto& visit) { visit(mapping); }
};

Result<Value> proxy_new(Vm& vm, Value mapping) {
  Value plain = unwrap(mapping);
  if (plain.is<List>() || plain.is<Tuple>() ||
      vm.type_of(mapping).slot(vm, Slot::GetItem).is_empty()) {
    return vm.raise(Exc::TypeError, "mappingproxy() argument must be a mapping, not {}",
                    vm.type_of(mapping));
  }
  return make_mapping_proxy(vm, mapping);
}

template <auto kOperation>
Outcome forward(Vm& vm, const MappingProxy& self) {
  auto level = TRY(vm.descend(""));
  return kOperation(vm, self.mapping);
}

template <auto kOperation>
Outcome forward_key(Vm& vm, const MappingProxy& self, Value key) {
  auto level = TRY(vm.descend(""));
  return kOperation(vm, self.mapping, key);
}

template <Literal kName>
Outcome forward_method(Vm& vm, const MappingProxy& self) {
  return vm.defer("_prelude.dicts.call_method"_library, {self.mapping, &kConstantStr<kName>});
}

Outcome proxy_get(Vm& vm, const MappingProxy& self, Value key, Value fallback) {
  return vm.defer("_prelude.dicts.call_method"_library, {self.mapping, "get"_s, key, fallback});
}

Outcome proxy_repr(Vm& vm, const MappingProxy& self) {
  return vm.defer("_prelude.dicts.represent_proxy"_library, {self.mapping});
}

Outcome proxy_compare(Vm& vm, Comparison op, const MappingProxy& self, Value other) {
  auto level = TRY(vm.descend(" in comparison"));
  return compare(vm, op, TRY(self.operand(vm)), other);
}

Outcome proxy_or(Vm& vm, const MappingProxy& self, Value other) {
  auto level = TRY(vm.descend(""));
  return binary(vm, BinaryOp::BitOr, TRY(self.operand(vm)), other);
}

Outcome proxy_reflected_or(Vm& vm, const MappingProxy& self, Value other) {
  auto level = TRY(vm.descend(""));
  return binary(vm, BinaryOp::BitOr, other, TRY(self.operand(vm)));
}

Status proxy_or_in_place(Vm& vm, const MappingProxy&, Value) {
  return vm.raise(Exc::TypeError, "'|=' is not supported by mappingproxy; use '|' instead");
}

constexpr Member kMembers[] = {
    constructor<proxy_new>("mappingproxy(mapping)"),
    include(kComparisons<const MappingProxy&, proxy_compare>),
    method<forward<length>>("__len__(self, /)"),
    method<forward<get_iterator>>("__iter__(self, /)"),
    method<forward<to_hash>>("__hash__(self, /)"),
    method<forward<to_str>>("__str__(self, /)"),
    method<forward_key<get_item>>("__getitem__(self, key, /)"),
    method<forward_key<contains>>("__contains__(self, key, /)"),
    method<forward_method<"__reversed__">>("__reversed__(self, /)"),
    method<forward_method<"keys">>("keys(self, /)"),
    method<forward_method<"values">>("values(self, /)"),
    method<forward_method<"items">>("items(self, /)"),
    method<forward_method<"copy">>("copy(self, /)"),
    method<proxy_get>("get(self, key, default=None, /)"),
    method<proxy_repr>("__repr__(self, /)"),
    method<proxy_or>("__or__(self, value, /)"),
    method<proxy_reflected_or>("__ror__(self, value, /)"),
    method<proxy_or_in_place>("__ior__(self, value, /)"),
};

}  // namespace

constinit const TypeSpec kMappingProxyType{.name = "mappingproxy",
                                           .members = kMembers,
                                           .layout = layout_of<MappingProxy>(),
                                           .is_generic = true};

Result<Value> make_mapping_proxy(Vm& vm, Value mapping) {
  MappingProxy* proxy = TRY(vm.make<MappingProxy>());
  proxy->mapping = mapping;
  return proxy;
}

}  // namespace cloche
