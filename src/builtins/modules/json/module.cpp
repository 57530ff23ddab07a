#include "builtins/modules/json/json.h"

namespace cloche {
namespace {

constexpr Member kMembers[] = {include(json::kParserMembers), include(json::kWriterMembers)};

}  // namespace

extern constinit const ModuleSpec kJsonModule{.name = "_json", .members = kMembers};

}  // namespace cloche
