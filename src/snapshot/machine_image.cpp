#include "snapshot/machine_image.h"

#include <algorithm>

#include "vm/internal.h"

namespace cloche::snapshot {
namespace {

// Writes the entries whose keys are accepted, converted, in the form of a Buffer.
template <class Accept, class Convert>
void save_entries(Writer& writer, const Dict* dict, Accept accept, Convert convert) {
  std::span<Dict::Entry> entries = dict != nullptr ? dict->entries() : std::span<Dict::Entry>();
  writer.count(static_cast<size_t>(std::ranges::count_if(entries, accept, &Dict::Entry::key)));
  for (const Dict::Entry& entry : entries) {
    if (accept(entry.key)) writer(convert(entry));
  }
}

}  // namespace

void MachineImage::save(Machine& machine, Writer& writer) {
  std::span frames(machine.frames_ + 1, machine.frame_ + 1);
  bool is_running = machine.sp_ != machine.stack_ || machine.waiting_;
  writer(Head{.handled = machine.handled_,
              .next_serial = machine.next_serial_,
              .arguments = is_running ? argument_of(machine.entry_[0]) : 0,
              .awaited = machine.waiting_ ? machine.awaited_ : Delivery::Push,
              .is_running = is_running,
              .has_begun = is_running && machine.frames_->ip != machine.entry_,
              .is_waiting = machine.waiting_,
              .is_over_limit = machine.tolerated_ != 0},
         machine.being_printed, machine.loans);

  writer.count(static_cast<size_t>(machine.sp_ - machine.stack_));
  auto next = frames.begin();
  for (Value* slot = machine.stack_; slot != machine.sp_; ++slot) {
    // A frame's function is saved with its code, below.
    bool is_function = next != frames.end() && slot == next->locals - 1;
    if (is_function) ++next;
    writer(maybe(is_function ? Value::none() : *slot));
  }
  writer.count(frames.size());
  for (const Machine::Frame& frame : frames) {
    writer(Call{
        frame.locals[-1].as<Function>(), frame.generator, static_cast<uint32_t>(frame.position()),
        static_cast<uint32_t>(frame.locals - machine.stack_), frame.delivery, frame.resumer});
  }
  // Shapes are made anew, and so are their overlays.
  save_entries(
      writer, machine.overlays_,
      [](Value owner) { return owner.is_object() && !owner.is<Shape>(); },
      [](const Dict::Entry& entry) { return Overlay{entry.key, entry.value.as<Dict>()}; });
  save_entries(
      writer, machine.former_serials_, [](Value owner) { return owner.is_object(); },
      [](const Dict::Entry& entry) {
        return Serial{entry.key, static_cast<uint32_t>(entry.value.as_small_int())};
      });
}

MachineImage::MachineImage(Machine& machine, Reader& reader) : machine_(machine), reader_(reader) {
  reader(head_, machine.being_printed, machine.loans, maybe(stack_), calls_, overlays_, serials_);
}

// --- Checking ---

Status MachineImage::check(Checker& checker) {
  if (!has_sound_roots()) return reader_.fail("the machine's state is unsound");
  // From the top down, each frame ends where the operation that it waits for begins.
  auto top = static_cast<int64_t>(stack_.size());
  Awaited awaited{top, head_.awaited, Resumer::Send};
  bool waits = head_.is_waiting;
  AddressMap running(reader_.scratch());
  for (size_t index = calls_.size(); index-- > 0;) {
    const Call& call = calls_[index];
    TRY(machine_.charge(8));
    bool is_repeat =
        call.generator != nullptr && std::exchange(*TRY(running.at(call.generator)), 0) == 0;
    if (is_repeat || !is_sound_kind(call) ||
        !is_sound_call(checker, call, waits ? &awaited : nullptr, top)) {
      return reader_.fail("a frame does not fit its code");
    }
    top = call.locals;
    awaited = {call.base(), call.delivery, call.resumer};
    waits = true;
  }
  if (is_sound_entry(waits ? &awaited : nullptr, top)) return {};
  return reader_.fail("the stack does not fit its frames");
}

bool MachineImage::has_sound_roots() const {
  return (head_.handled.is_none() || is_exception(head_.handled)) && head_.next_serial != 0 &&
         machine_.loans.size() % 2 == 0 && std::ranges::none_of(machine_.loans, &Object::frozen) &&
         std::ranges::all_of(overlays_, &Value::is_object, &Overlay::owner) &&
         std::ranges::all_of(serials_, &Value::is_object, &Serial::owner);
}

bool MachineImage::has_operands(int64_t from, int64_t to) const {
  return from >= 0 && from <= to && to <= static_cast<int64_t>(stack_.size()) &&
         std::count(stack_.begin() + from, stack_.begin() + to, Value()) == 0;
}

// Follows a result through all that waits under it, to the instruction that is to receive it.
bool MachineImage::unwrap_sequels(Awaited& awaited, int64_t floor) const {
  while (awaited.delivery == Delivery::Sequel) {
    awaited.base -= static_cast<int64_t>(Machine::kSequelSlots);
    if (awaited.base < floor) return false;
    Value tag = stack_[static_cast<size_t>(awaited.base)];
    if (!tag.is_small_int() || tag.as_small_int() >> 16 != 0) return false;
    awaited.delivery = static_cast<Delivery>(tag.as_small_int() >> 8);
  }
  if (awaited.delivery == Delivery::Init) {
    --awaited.base;
    awaited.delivery = Delivery::Push;
  }
  return awaited.base >= floor && awaited.delivery <= Delivery::Retry;
}

bool MachineImage::is_sound_entry(const Awaited* awaited, int64_t top) const {
  if (!has_operands(0, top) || head_.arguments > kMaxArgument) return false;
  if (!head_.is_running) return awaited == nullptr && top == 0;
  if (awaited == nullptr) return top == (head_.has_begun ? 1 : int64_t{head_.arguments} + 1);
  Awaited last = *awaited;
  return head_.has_begun && last.resumer <= Resumer::NextOrDefault && unwrap_sequels(last, 0) &&
         last.base == 0 && last.delivery == Delivery::Push;
}

// Code that suspends runs without a generator only until it has made one.
bool MachineImage::is_sound_kind(const Call& call) const {
  if (call.function->frozen()) return false;
  if (const Generator* generator = call.generator) {
    return generator->state == Generator::State::Running && generator->function == call.function &&
           call.resumer <= Resumer::Thrower;
  }
  const Code& code = *call.function->code;
  if (call.resumer != Resumer::Send || call.position > code.instructions.size()) return false;
  if (code.shape.kind == CodeKind::Function) return true;
  machine_.meter().spend(call.position);
  return std::ranges::count(code.instructions.span().first(call.position), Op::MakeGenerator,
                            op_of) == 0;
}

bool MachineImage::is_sound_call(Checker& checker, const Call& call, const Awaited* awaited,
                                 int64_t top) const {
  const Code& code = *call.function->code;
  int64_t floor = int64_t{call.locals} + static_cast<int64_t>(code.local_names.size());
  int64_t depth = checker.depth_at(code, call.position);
  if (!has_operands(floor, top)) return false;
  if (awaited == nullptr) return top == floor + depth;

  // The instruction under way, whose handler an exception would go to.
  uint32_t current = call.position - 1;
  int64_t depth_before = checker.depth_at(code, current);
  Awaited last = *awaited;
  if (depth_before == kUnreachable || !unwrap_sequels(last, floor)) return false;
  int64_t kept = last.base - floor;
  const Handler* handler = std::ranges::upper_bound(code.handlers, current, {}, &Handler::end);
  if (handler != code.handlers.end() && handler->start <= current && handler->depth > kept)
    return false;

  Op op = op_of(code.instructions[current]);
  if (awaited->resumer == Resumer::ForIter) {
    return op == Op::ForIter && awaited->delivery == Delivery::Discard && kept + 1 == depth_before;
  }
  if (awaited->resumer >= Resumer::Delegate) {
    return op == Op::Delegate && call.generator != nullptr && awaited->delivery == Delivery::Push &&
           kept + 2 == depth_before;
  }
  if (last.delivery == Delivery::Retry) return kept + 1 == depth_before;
  return kept + (last.delivery == Delivery::Push ? 1 : 0) == depth;
}

// --- Installing ---

Status MachineImage::install() {
  Machine& machine = machine_;
  machine.handled_ = head_.handled;
  machine.next_serial_ = head_.next_serial;
  for (auto [owner, state] : overlays_) {
    if (machine.overlays_ == nullptr) machine.overlays_ = TRY(Dict::make(machine));
    machine.serial_of(*owner.object());
    TRY(machine.overlays_->set(machine, HashedKey{owner, owner.object()->serial, true}, state));
  }
  for (auto [owner, number] : serials_) TRY(machine.keep_serial(*owner.object(), number));
  // The cell that frees the excess must be able to run, as it could before.
  if (head_.is_over_limit) machine.tolerate(machine.heap().footprint());
  return head_.is_running ? install_frames() : Status{};
}

Status MachineImage::install_frames() {
  Machine& machine = machine_;
  size_t needed = stack_.size() + 1;
  for (const Call& call : calls_)
    needed = std::max(needed, call.locals + call.function->code->frame_size() + 1);
  Value* bottom = machine.stack_;
  TRY(machine.reserve(bottom, needed));
  machine.sp_ = std::ranges::copy(stack_, bottom).out;
  machine.entry_[0] = instruction(Op::Call, head_.arguments);
  machine.entry_[1] = instruction(QuickOp::Halt);
  *machine.frame_ = {.ip = machine.entry_ + (head_.has_begun ? 1 : 0), .locals = bottom};
  machine.waiting_ = head_.is_waiting;
  machine.awaited_ = head_.awaited;

  // The frames were within the recursion limit of their time.
  uint32_t limit = std::exchange(machine.recursion_limit, UINT32_MAX);
  for (const Call& call : calls_) {
    CodeState& state = *TRY(machine.state_of(*call.function->code));
    TRY(machine.push_frame(state, bottom + call.locals, call.delivery));
    Machine::Frame& frame = *machine.frame_;
    frame.ip += call.position;
    frame.resumer = call.resumer;
    frame.generator = call.generator;
    frame.locals[-1] = call.function;
    if (call.generator != nullptr && !call.generator->handled.is_none()) {
      call.generator->outer = std::exchange(machine.inside_handler_, call.generator);
    }
  }
  machine.recursion_limit = limit;
  for (Blob* copied : {stack_.blob(), calls_.blob()}) {
    if (copied != nullptr) machine.heap().discard(copied);
  }
  return {};
}

}  // namespace cloche::snapshot
