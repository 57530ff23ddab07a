// _random: the generator under random.Random, and the commonest draws on plain arguments.
#include <bit>

#include "builtins/types/number_methods.h"
#include "support/mersenne_twister.h"

namespace cloche {
namespace {

struct Twister : Native {
  static const TypeSpec kType;

  MersenneTwister engine;
  bool is_seeded;
  Value spare_normal;  // gauss() makes its numbers in pairs; empty when none is waiting

  void fields(auto& visit) {
    visit(std::span<uint32_t>(engine.words), engine.position, is_seeded, maybe(spare_normal));
  }
};

// The state behind `self`. The module's own generator is frozen, so each sandbox has a stand-in.
Result<Twister*> state_of(Vm& vm, Value self) {
  Twister* twister = unwrap(self).as<Twister>();
  if (twister == nullptr) {
    return vm.raise(Exc::TypeError, "expected a Random object, not '{}'", vm.type_of(self));
  }
  if (!twister->frozen()) return twister;
  Dict* overlay = TRY(vm.overlay(*twister));
  if (Value own = overlay->get(*"state"_s); !own.is_empty() && own.is<Twister>())
    return own.as<Twister>();
  twister = TRY(vm.make<Twister>());
  TRY(overlay->set(vm, "state"_s, twister));
  return twister;
}

// Entropy is a request to the host, so seeding on first use goes through the library.
Result<MersenneTwister*> engine_of(Vm& vm, Value self) {
  Twister* twister = TRY(state_of(vm, self));
  if (twister->is_seeded) return &twister->engine;
  return vm.needs_conversion(self, &"_prelude.random.seeded"_library);
}

// A subclass may draw its bits elsewhere, so only random.Random itself takes the short cuts.
Result<MersenneTwister*> plain_engine_of(Vm& vm, Value self) {
  if (Value(&vm.type_of(self)) != TRY(vm.resolve("random.Random"_library))) return vm.needs_guest();
  return engine_of(vm, self);
}

// In [0, limit), by rejection. `limit` is not zero.
Result<uint64_t> draw_below(Vm& vm, MersenneTwister& engine, uint64_t limit) {
  auto bits = static_cast<unsigned>(std::bit_width(limit));
  while (true) {
    TRY(vm.charge());
    if (uint64_t drawn = engine.next_bits(bits); drawn < limit) return drawn;
  }
}

// In [start, stop), both of which are within one of a small int.
Result<int64_t> draw_between(Vm& vm, Value self, int64_t start, int64_t stop) {
  if (start >= stop) return vm.needs_guest();
  uint64_t width = static_cast<uint64_t>(stop) - static_cast<uint64_t>(start);
  return start + static_cast<int64_t>(TRY(draw_below(vm, *TRY(plain_engine_of(vm, self)), width)));
}

Result<Twister*> twister_new(Vm& vm, const Tuple&, const Dict*) { return vm.make<Twister>(); }

Result<double> twister_random(Vm& vm, Value self) {
  return TRY(engine_of(vm, self))->next_double();
}

Result<Value> twister_getrandbits(Vm& vm, Value self, int64_t count) {
  if (count < 0) return vm.raise(Exc::ValueError, "Cannot convert negative int");
  MersenneTwister& engine = *TRY(engine_of(vm, self));
  if (count <= 64) return make_unsigned(vm, engine.next_bits(static_cast<unsigned>(count)));
  natural::Buffer limbs(vm.meter());
  TRY(limbs.extend(TRY(vm.meter().add((count - 1) / natural::kLimbBits, 1))));
  for (natural::Limb& limb : limbs) {
    TRY(vm.charge());
    limb = static_cast<natural::Limb>(
        engine.next_bits(count < 32 ? static_cast<unsigned>(count) : 32));
    count -= natural::kLimbBits;
  }
  return make_int(vm, false, limbs.span());
}

Result<int64_t> twister_randrange(Vm& vm, Value self, Value start, Value stop, Value step) {
  if (!start.is_small_int() || step != Value::small_int(1)) return vm.needs_guest();
  if (stop.is_none()) return draw_between(vm, self, 0, start.as_small_int());
  if (!stop.is_small_int()) return vm.needs_guest();
  return draw_between(vm, self, start.as_small_int(), stop.as_small_int());
}

Result<int64_t> twister_randint(Vm& vm, Value self, Value low, Value high) {
  if (!low.is_small_int() || !high.is_small_int()) return vm.needs_guest();
  return draw_between(vm, self, low.as_small_int(), high.as_small_int() + 1);
}

Result<Value> twister_choice(Vm& vm, Value self, Value sequence) {
  if (const Str* text = sequence.as<Str>()) {
    return text->character(vm, TRY(draw_between(vm, self, 0, text->length)));
  }
  if (!sequence.is<List>() && !sequence.is<Tuple>()) return vm.needs_guest();
  Values items = items_of(sequence);
  return items[TRY(draw_between(vm, self, 0, static_cast<int64_t>(items.size())))];
}

Status twister_shuffle(Vm& vm, Value self, Value sequence) {
  List* list = sequence.as<List>();
  if (list == nullptr) return vm.needs_guest();
  TRY(vm.check_writable(*list));
  MersenneTwister& engine = *TRY(plain_engine_of(vm, self));
  for (size_t left = list->items.size(); left > 1; --left) {
    size_t chosen = TRY(draw_below(vm, engine, left));
    std::swap(list->items[left - 1], list->items[chosen]);
  }
  return {};
}

constexpr Member kTwisterMembers[] = {
    constructor<twister_new>("Random(*args, **keywords)"),
    method<twister_random>("random(self, /)"),
    method<twister_getrandbits>("getrandbits(self, k, /)"),
    method<twister_randrange>("randrange(self, /, start, stop=None, step=1)")
        .or_else("_prelude.random.randrange"_library),
    method<twister_randint>("randint(self, /, a, b)").or_else("_prelude.random.randint"_library),
    method<twister_choice>("choice(self, /, seq)").or_else("_prelude.random.choice"_library),
    method<twister_shuffle>("shuffle(self, /, x)").or_else("_prelude.random.shuffle"_library),
};

// --- State ---

Status seed(Vm& vm, Value self, Integer key) {
  IntView magnitude(key.value);
  TRY(vm.charge(MersenneTwister::kWords + magnitude.limbs.size()));
  Twister* twister = TRY(state_of(vm, self));
  twister->engine.seed(magnitude.limbs);
  twister->is_seeded = true;
  twister->spare_normal = {};
  return {};
}

// The words of the generator, and then its position.
Result<Tuple*> get_words(Vm& vm, Value self) {
  const MersenneTwister& engine = *TRY(engine_of(vm, self));
  Tuple* words = TRY(Tuple::allocate(vm, MersenneTwister::kWords + 1));
  Value* to = words->items().data();
  for (uint32_t word : engine.words) *to++ = Value::small_int(word);
  *to = Value::small_int(engine.position);
  return words;
}

Status set_words(Vm& vm, Value self, Value state) {
  const Tuple* words = unwrap(state).as<Tuple>();
  if (words == nullptr) return vm.raise(Exc::TypeError, "state vector must be a tuple");
  if (words->size != MersenneTwister::kWords + 1) {
    return vm.raise(Exc::ValueError, "state vector is the wrong size");
  }
  TRY(vm.charge(words->size));
  MersenneTwister engine;
  for (uint32_t at = 0; at < words->size; ++at) {
    Value word = as_int(words->at(at));
    if (word.is_empty()) return vm.raise(Exc::TypeError, "an integer is required");
    (at < MersenneTwister::kWords ? engine.words[at] : engine.position) =
        static_cast<uint32_t>(natural::low_bits(IntView(word).limbs));
  }
  if (engine.position > MersenneTwister::kWords) return vm.raise(Exc::ValueError, "invalid state");
  Twister* twister = TRY(state_of(vm, self));
  twister->engine = engine;
  twister->is_seeded = true;
  return {};
}

Result<Value> swap_spare_normal(Vm& vm, Value self, Value replacement) {
  Value spare = std::exchange(TRY(state_of(vm, self))->spare_normal, replacement);
  return spare.is_empty() ? Value::none() : spare;
}

constexpr Member kMembers[] = {
    exported(Twister::kType, "Random"),
    function<seed>("seed(generator, key, /)"),
    function<get_words>("get_words(generator, /)"),
    function<set_words>("set_words(generator, words, /)"),
    function<swap_spare_normal>("swap_spare_normal(generator, replacement, /)"),
};

constinit const TypeSpec Twister::kType{.name = "_random.Random",
                                        .members = kTwisterMembers,
                                        .layout = layout_of<Twister>(),
                                        .subclassable = true};

}  // namespace

extern constinit const ModuleSpec kRandomModule{.name = "_random", .members = kMembers};

}  // namespace cloche
