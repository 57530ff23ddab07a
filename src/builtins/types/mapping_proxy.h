// mappingproxy, a read-only view of a mapping.
#pragma once

#include "vm/protocols.h"

namespace cloche {

extern const TypeSpec kMappingProxyType;

// No guest can get hold of `mapping` through the proxy if it is exactly a dict.
Result<Value> make_mapping_proxy(Vm& vm, Value mapping);

}  // namespace cloche
