// A sandbox's objects to bytes.
#pragma once

#include "snapshot/address_map.h"
#include "snapshot/format.h"
#include "vm/set.h"
#include "vm/vm.h"

namespace cloche::snapshot {

// Pass it the roots, as to any visitor, and then call finish().
//
// For as long as it lives it keeps each object's position in that object's header, so nothing else
// may use the sandbox. Its own memory counts toward no limit.
class Writer final : public Archive {
 public:
  Writer(Vm& vm, Purpose purpose) : Archive(false), vm_(vm), purpose_(purpose) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  void count(uint64_t number) {
    for (; number >= 0x80; number >>= 7) (void)out_.push(static_cast<char>(number | 0x80));
    (void)out_.push(static_cast<char>(number));
  }
  void text(std::string_view bytes);
  // Writes all that the roots lead to. Fails when the process has no memory left.
  Status finish();
  std::string_view view() const { return out_.view(); }
  bool has_met(const TypeSpec& spec) const;

  // --- Who holds what ---

  // Comes before the roots.
  void note_references() { notes_references_ = true; }
  // After finish(): finds all that leads to an object which `is_sought`, except through `barrier`.
  Status find_holders(IsFit is_sought, const Object* barrier);
  bool is_holder(Value value) const;

 private:
  struct Saved {
    Object* object;
    uint32_t serial;  // which its header would hold
    bool has_body;
    bool is_holder;
  };
  struct Reference {
    uint32_t to;
    uint32_t from;
  };
  static constexpr uint32_t kRoots = UINT32_MAX;

  uint64_t number(uint64_t known, uint64_t most) override;
  double real(double known) override;
  Value value(Value known, Presence presence) override;
  Object* object(const Object* known, IsFit is_fit, Presence presence) override;
  void size(BufferStorage& buffer, size_t item_size) override;
  void bytes(std::span<char> content) override;

  void token(Token kind, uint64_t rest) { count(rest << kTokenBits | static_cast<uint8_t>(kind)); }
  void tag(Tag which) { token(Token::Tag, static_cast<uint8_t>(which)); }
  void refer_to(uint32_t position);
  Result<uint32_t> enlist(Object& object, bool has_body);

  void write(Value value);
  void write_immediate(Value value);
  Status write_frozen(Object& object, bool needs_code);
  void write_library_str(std::string_view name, const Str& constant);
  void write_head(Object& object, uint32_t serial);
  Status write_chars(const Chars& chars);
  void write_native_head(const Native& native);

  void write_body(Object& object);
  void write_key(Value key, int64_t hash);
  void write_dict(const Dict& dict);
  void write_set(const AnySet& set);
  void write_instance(const Instance& instance);

  Vm& vm_;
  Purpose purpose_;
  Meter meter_;
  Text out_{meter_};
  Vec<Saved, 128> saved_{meter_};
  AddressMap frozen_{meter_};   // to positions
  AddressMap longest_{meter_};  // from shared storage to the position of its longest text so far
  Vec<const TypeSpec*, 16> types_{meter_};
  Vec<Reference> references_{meter_};
  uint32_t current_ = kRoots;  // whose body is being written
  bool notes_references_ = false;
  bool has_indexed_ = false;
};

}  // namespace cloche::snapshot
