#include "vm/tracer.h"

#include "vm/code_state.h"
#include "vm/protocols.h"

namespace cloche {

void Native::fields(Tracer& visit) {
  CLOCHE_CHECK(spec->layout.trace != nullptr);
  spec->layout.trace(*this, visit);
}

Status Tracer::finish(void (*on_reached)(Object&, void*), void* context) {
  for (uint64_t count = 1; !pending_.empty(); ++count) {
    if (count % Meter::kStepsPerPoll == 0 && watched_ != nullptr) TRY(watched_->refuel());
    Object* object = pending_.pop();
    if (on_reached != nullptr) on_reached(*object, context);
    switch (object->kind) {
#define X(name)                                \
  case Kind::name:                             \
    static_cast<name*>(object)->fields(*this); \
    break;
      CLOCHE_KINDS(X)
#undef X
      case Kind::Free:
        CLOCHE_CHECK(false);
    }
  }
  if (meter_.stopped() != Stop::None) return Failure{};
  return {};
}

}  // namespace cloche
