// `raise`, and the search for a handler.
#include <algorithm>

#include "vm/internal.h"
#include "vm/machine.h"

namespace cloche {

bool Machine::unwind() {
  for (bool is_recorded = std::exchange(reraising_, false);; is_recorded = false) {
    if (wants_guest()) (void)raise(Exc::SystemError, "an instruction cannot run a script's code");
    if (!charge(4).ok() || frame_ == frames_) return false;
    Instance& exception = *raised_;
    const Code& code = *frame_->state->code;
    // While the library is being built, its frames are the only ones to blame.
    if (!is_recorded && (!code.is_library || host_ == nullptr) && !exception.frozen()) {
      Result<Traceback*> entry = make<Traceback>();
      if (!entry.ok()) return false;
      entry.take()->next = std::exchange(exception_state(&exception)->traceback, entry.take());
      entry.take()->code = &code;
      entry.take()->line = frame_->line();
    }
    if (enter_handler(exception)) return true;
    Frame frame = *frame_--;
    sp_ = frame.locals - 1;
    if (frame.generator == nullptr) continue;
    if (abandon_generator(frame, exception).ok()) return true;
    if (frame.resumer >= Resumer::Closer && raised_ != nullptr) (void)throw_here(*raised_);
  }
}

bool Machine::enter_handler(Instance& exception) {
  const CodeState& state = *frame_->state;
  size_t position = frame_->position() - 1;
  const Buffer<Handler>& handlers = state.code->handlers;
  const Handler* handler = std::ranges::upper_bound(handlers, position, {}, &Handler::end);
  if (handler == handlers.end() || handler->start > position) return false;
  sp_ = frame_->locals + state.local_count + handler->depth;
  *sp_++ = &exception;
  frame_->ip = state.instructions + handler->target;
  raised_ = nullptr;
  return true;
}

Status Machine::raise_value(uint32_t operand_count) {
  if (operand_count == 0) {
    raised_ = handled().as<Instance>();
    reraising_ = raised_ != nullptr;
    return reraising_ ? Failure{} : raise(Exc::RuntimeError, "No active exception to reraise");
  }
  Value* base = sp_ - operand_count;
  // A class must be called first, which is guest code.
  auto is_class = [&](Value value) {
    return value.is<Type>() && value.as<Type>()->inherits(type(Exc::BaseException));
  };
  if (is_class(base[0]) || is_class(sp_[-1])) {
    const LibraryName& helper = operand_count == 1 ? "_prelude.operations.raise_class"_library
                                                   : "_prelude.operations.raise_from"_library;
    // It never returns. Retry says as much to a loader, since no instruction may follow this one.
    return settle(defer(TRY(resolve(helper)), {}, {base, operand_count}), sp_ - 1, Delivery::Retry);
  }
  if (!is_exception(base[0]))
    return raise(Exc::TypeError, "exceptions must derive from BaseException");
  Instance& exception = *base[0].as<Instance>();
  if (operand_count == 2) {
    if (!base[1].is_none() && !is_exception(base[1])) {
      return raise(Exc::TypeError, "exception causes must derive from BaseException");
    }
    TRY(check_writable(exception));
    exception_state(&exception)->cause = base[1].as<Instance>();
    exception_state(&exception)->suppress_context = true;
  }
  return raise(exception);
}

}  // namespace cloche
