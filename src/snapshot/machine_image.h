// The roots that a Machine has: its stack, its frames, and its state about library objects.
#pragma once

#include "snapshot/checker.h"
#include "snapshot/writer.h"
#include "vm/machine.h"

namespace cloche::snapshot {

class MachineImage {
 public:
  static void save(Machine& machine, Writer& writer);
  // Calls `visit` with the name and value of each local variable of a script's running functions.
  template <class Visit>
  static void for_each_local(const Machine& machine, Visit visit) {
    for (const Machine::Frame& frame : std::span(machine.frames_ + 1, machine.frame_ + 1)) {
      const Code& code = *frame.state->code;
      for (size_t slot = 0; !code.is_library && slot < code.local_names.size(); ++slot) {
        visit(*code.local_names[slot], frame.locals[slot]);
      }
    }
  }

  // Reads what save() wrote, for a new machine. The other steps come after Reader::finish().
  MachineImage(Machine& machine, Reader& reader);
  // Comes after Checker::check_objects().
  Status check(Checker& checker);
  Status install();

  bool is_running() const { return head_.is_running; }
  bool is_waiting() const { return head_.is_waiting; }

 private:
  using Delivery = Machine::Delivery;
  using Resumer = Machine::Resumer;

  struct Head {
    Value handled;
    uint32_t next_serial;
    uint32_t arguments;  // of the host's call, at the bottom of the stack
    Delivery awaited;
    bool is_running;
    bool has_begun;  // whether that call has been made
    bool is_waiting;
    bool is_over_limit;

    void fields(auto& visit) {
      visit(handled, next_serial, arguments, awaited, is_running, has_begun, is_waiting,
            is_over_limit);
    }
  };
  struct Call {
    Function* function;
    Generator* generator;
    uint32_t position;
    uint32_t locals;  // in the stack
    Delivery delivery;
    Resumer resumer;

    // The lowest slot of the operation that made this frame.
    int64_t base() const { return int64_t{locals} - (generator != nullptr ? 2 : 1); }
    void fields(auto& visit) {
      visit(function, maybe(generator), position, locals, delivery, resumer);
    }
  };
  struct Overlay {
    Value owner;
    Dict* state;

    void fields(auto& visit) { visit(owner, state); }
  };
  struct Serial {
    Value owner;
    uint32_t number;

    void fields(auto& visit) { visit(owner, number); }
  };
  // What a frame is waiting for: the frame above it, or the host.
  struct Awaited {
    int64_t base;
    Delivery delivery;
    Resumer resumer;
  };

  bool has_sound_roots() const;
  bool has_operands(int64_t from, int64_t to) const;
  bool unwrap_sequels(Awaited& awaited, int64_t floor) const;
  bool is_sound_entry(const Awaited* awaited, int64_t top) const;
  bool is_sound_kind(const Call& call) const;
  bool is_sound_call(Checker& checker, const Call& call, const Awaited* awaited, int64_t top) const;
  Status install_frames();

  Machine& machine_;
  Reader& reader_;
  Head head_{};
  Buffer<Value> stack_;
  Buffer<Call> calls_;
  Buffer<Overlay> overlays_;
  Buffer<Serial> serials_;
};

}  // namespace cloche::snapshot
