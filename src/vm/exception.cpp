// Making and raising exceptions.
#include "vm/exception.h"

#include <charconv>

#include "vm/protocols.h"

namespace cloche {
namespace {

// Records that `exception` arose while `handled` was being handled, without closing a loop.
Status set_context(Vm& vm, Instance& exception, Instance& handled) {
  if (&exception == &handled || exception.frozen()) return {};
  // A script can make a loop by assignment, in which case `link` catches up with `behind`.
  ExceptionState* link = exception_state(&handled);
  ExceptionState* behind = link;
  for (size_t length = 1; link->context != nullptr; ++length) {
    TRY(vm.charge());
    if (link->context == &exception) {
      link->context = nullptr;
      break;
    }
    link = exception_state(link->context);
    if (link == behind) break;
    if (length % 2 == 0) behind = exception_state(behind->context);
  }
  exception_state(&exception)->context = &handled;
  return {};
}

}  // namespace

Result<Instance*> make_exception(Vm& vm, Type& type, Tuple& args) {
  ExceptionState* state = TRY(vm.make<ExceptionState>());
  state->args = &args;
  return Instance::make(vm, type, state);
}

MessagePart::MessagePart(const Type& type)
    : text_(type.spec != nullptr ? type.spec->name : type.name->view()) {}

Status MessagePart::write(Vm& vm, Text& out) const {
  if (is_number_) {
    char digits[24];
    return out.add({digits, std::to_chars(digits, std::end(digits), number_).ptr});
  }
  if (value_.is_empty()) return out.add(text_);
  size_t start = out.size();
  if (write_repr(vm, out, value_).ok()) return {};
  if (!vm.wants_guest()) return Failure{};
  out.truncate(start);
  return write_default_repr(vm, out, value_);
}

Result<Str*> Vm::format_message(std::string_view message,
                                std::initializer_list<MessagePart> parts) {
  Text text(meter_);
  for (const MessagePart& part : parts) {
    size_t hole = message.find("{}");
    if (hole == std::string_view::npos) break;
    TRY(text.add(message.substr(0, hole)));
    TRY(part.write(*this, text));
    message.remove_prefix(hole + 2);
  }
  TRY(text.add(message));
  return Str::make(*this, text.view());
}

Result<Type*> Vm::resolve_type(const LibraryName& name) {
  Type* found = TRY(resolve(name)).as<Type>();
  if (found != nullptr && found->inherits(type(Exc::BaseException))) return found;
  return raise(Exc::SystemError, "{} is not an exception class", name.path);
}

Failure Vm::raise_formatted(Type& type, std::string_view message,
                            std::initializer_list<MessagePart> parts) {
  Tuple* args = TRY(Tuple::of(*this, {TRY(format_message(message, parts))}));
  return raise(*TRY(make_exception(*this, type, *args)));
}

Failure Vm::raise_with(Exc kind, std::initializer_list<Value> args) {
  return raise(*TRY(make_exception(*this, type(kind), *TRY(Tuple::of(*this, args)))));
}

Failure Vm::raise(Instance& exception) {
  if (Instance* during = handled().as<Instance>()) TRY(set_context(*this, exception, *during));
  raised_ = &exception;
  return {};
}

Failure Vm::raise_key_error(Value key, Value container) {
  if (const ResolvedKey* resolved = key.as<ResolvedKey>()) key = resolved->key;
  Failure failure = raise_with(Exc::KeyError, {key});
  if (raised() != nullptr) {
    exception_state(raised_)->wanted = key;
    exception_state(raised_)->searched = container;
  }
  return failure;
}

Failure Vm::raise_frozen(const Object& object) {
  return raise(Exc::TypeError, "cannot change a '{}' object that belongs to the library",
               type_of(&object));
}

Failure Vm::hint(std::string_view advice) {
  if (raised() != nullptr && !raised_->frozen()) {
    exception_state(raised_)->hint = TRY(Str::make(*this, advice));
  }
  return {};
}

bool Vm::catch_exception(Exc kind) {
  if (raised() == nullptr || !raised_->type().inherits(type(kind))) return false;
  raised_ = nullptr;
  return true;
}

Value Vm::handled() const {
  return handled_.is_none() && inside_handler_ != nullptr ? inside_handler_->handled : handled_;
}

}  // namespace cloche
