// _digests: what hashlib and hmac are made of.
#include <algorithm>

#include "support/ascii.h"
#include "support/digest.h"
#include "support/pieces.h"
#include "vm/binder.h"

namespace cloche {
namespace {

using Algorithm = Digest::Algorithm;

struct Hash : Native {
  static const TypeSpec kType;
  Digest digest;

  void fields(auto& visit) { digest.fields(visit); }
  bool is_sound(Vm&) const {
    return digest.algorithm <= Algorithm::Blake2s && digest.output_size <= Digest::kMaxSize;
  }
};

Result<Hash*> make_hash(Vm& vm, const Digest& digest) {
  Hash* hash = TRY(vm.make<Hash>());
  hash->digest = digest;
  return hash;
}

Status hash_update(Vm& vm, Hash& self, Value data) {
  std::string_view bytes;
  if (get_bytes(data, bytes)) return self.digest.update(vm.meter(), bytes);
  return vm.raise(Exc::TypeError, unwrap(data).is<Str>()
                                      ? "Strings must be encoded before hashing"
                                      : "object supporting the buffer API required");
}

// Only an extendable digest takes a length, and it needs one.
Result<size_t> output_size(Vm& vm, const Hash& self, std::optional<int64_t> length,
                           const char* method) {
  if (size_t size = self.digest.size(); size != 0) {
    if (length) return vm.raise(Exc::TypeError, "HASH.{}() takes no arguments (1 given)", method);
    return size;
  }
  if (!length)
    return vm.raise(Exc::TypeError, "{}() missing required argument 'length' (pos 1)", method);
  if (*length < 0) return vm.raise(Exc::ValueError, "negative digest length");
  return vm.meter().add(static_cast<uint64_t>(*length), 0);
}

Result<Bytes*> hash_digest(Vm& vm, const Hash& self, std::optional<int64_t> length) {
  Bytes* out = TRY(Bytes::allocate(vm, TRY(output_size(vm, self, length, "digest"))));
  TRY(self.digest.finish(vm.meter(), {out->writable(), out->size}));
  return out;
}

Result<Str*> hash_hexdigest(Vm& vm, const Hash& self, std::optional<int64_t> length) {
  size_t size = TRY(output_size(vm, self, length, "hexdigest"));
  Text raw(vm.meter());
  TRY(self.digest.finish(vm.meter(), {TRY(raw.extend(size)), size}));
  Str* out = TRY(Str::allocate(vm, uint64_t{size} * 2, uint64_t{size} * 2));
  char* to = out->writable();
  TRY(in_pieces(vm.meter(), raw.view(), [&](std::string_view piece) {
    for (uint8_t byte : piece) {
      for (int digit : {byte >> 4, byte & 15}) *to++ = ascii::kHexDigits[digit];
    }
    return Status{};
  }));
  return out;
}

Result<Hash*> hash_copy(Vm& vm, const Hash& self) { return make_hash(vm, self.digest); }
Result<Str*> hash_name(Vm& vm, const Hash& self) { return Str::make(vm, self.digest.name()); }
size_t hash_digest_size(Vm&, const Hash& self) { return self.digest.size(); }
size_t hash_block_size(Vm&, const Hash& self) { return self.digest.block_size(); }

constexpr Member kHashMembers[] = {
    method<hash_update>("update(self, obj, /)"),
    method<hash_digest>("digest(self, /, length=?)"),
    method<hash_hexdigest>("hexdigest(self, /, length=?)"),
    method<hash_copy>("copy(self, /)"),
    getter<hash_name>("name"),
    getter<hash_digest_size>("digest_size"),
    getter<hash_block_size>("block_size"),
    in_prelude(Member::Role::Method, "__repr__(self, /)", "hashlib._describe"_library),
};

constinit const TypeSpec Hash::kType{
    .name = "_hashlib.HASH", .members = kHashMembers, .layout = layout_of<Hash>()};

// --- Starting a digest ---

Result<Hash*> start(Vm& vm, const Digest& digest, Value data, Value string) {
  if (!data.is_missing() && !string.is_missing()) {
    return vm.raise(Exc::TypeError,
                    "'data' and 'string' are mutually exclusive and support for 'string' keyword "
                    "parameter is slated for removal in a future version.");
  }
  Hash* hash = TRY(make_hash(vm, digest));
  if (data.is_missing()) data = string;
  if (!data.is_missing()) TRY(hash_update(vm, *hash, data));
  return hash;
}

template <Algorithm kAlgorithm>
Result<Hash*> start_fixed(Vm& vm, Value data, Value /*usedforsecurity*/, Value string) {
  return start(vm, Digest::start(kAlgorithm), data, string);
}

Result<Hash*> start_named(Vm& vm, const Str& name, Value data, Value string) {
  std::optional<Algorithm> algorithm = Digest::find(name.view());
  if (!algorithm) return vm.raise(Exc::ValueError, "unsupported hash type {}", name);
  return start(vm, Digest::start(*algorithm), data, string);
}

Result<Hash*> start_blake2(Vm& vm, BytesLike parameters, bool is_last_node) {
  Algorithm algorithm = parameters.size() == 64 ? Algorithm::Blake2b : Algorithm::Blake2s;
  return make_hash(vm, Digest::start_blake2(algorithm, parameters, is_last_node));
}

// --- Keys ---

// PBKDF2 (RFC 8018). `inner` and `outer` are the halves of an HMAC that is keyed with the password.
Result<Bytes*> derive_key(Vm& vm, const Hash& inner, const Hash& outer, BytesLike salt,
                          int64_t iterations, int64_t length) {
  if (iterations < 1) return vm.raise(Exc::ValueError, "iteration value must be greater than 0.");
  size_t size = inner.digest.size();
  if (length < 1 || size == 0)
    return vm.raise(Exc::ValueError, "key length must be greater than 0.");
  Meter& meter = vm.meter();
  Digest salted = inner.digest;
  TRY(salted.update(meter, salt));
  char link[Digest::kMaxSize];
  auto digest_into_link = [&](Digest digest, std::string_view message) -> Status {
    TRY(digest.update(meter, message));
    return digest.finish(meter, {link, size});
  };
  Bytes* key = TRY(Bytes::allocate(vm, static_cast<uint64_t>(length)));
  for (size_t done = 0, number = 1; done < key->size; done += size, ++number) {
    std::span<char> part(key->writable() + done, std::min(size, key->size - done));
    std::fill(part.begin(), part.end(), 0);
    for (size_t i = 0; i < 4; ++i) link[i] = static_cast<char>(number >> (24 - 8 * i));
    for (int64_t round = 0; round < iterations; ++round) {
      TRY(round == 0 ? digest_into_link(salted, {link, 4})
                     : digest_into_link(inner.digest, {link, size}));
      TRY(digest_into_link(outer.digest, {link, size}));
      for (size_t i = 0; i < part.size(); ++i) part[i] ^= link[i];
    }
  }
  return key;
}

// Takes the same time wherever the two differ.
Result<bool> compare_digest(Vm& vm, Value first, Value second) {
  std::string_view left, right;
  const Str* left_text = unwrap(first).as<Str>();
  const Str* right_text = unwrap(second).as<Str>();
  if (left_text != nullptr && right_text != nullptr) {
    if (!left_text->is_ascii() || !right_text->is_ascii()) {
      return vm.raise(Exc::TypeError,
                      "comparing strings with non-ASCII characters is not supported");
    }
    left = left_text->view();
    right = right_text->view();
  } else if (bool has_left = get_bytes(first, left), has_right = get_bytes(second, right);
             has_left != has_right) {
    return vm.raise(Exc::TypeError, "a bytes-like object is required, not '{}'",
                    vm.type_of(has_left ? second : first));
  } else if (!has_left) {
    return vm.raise(Exc::TypeError,
                    "unsupported operand types(s) or combination of types: '{}' and '{}'",
                    vm.type_of(first), vm.type_of(second));
  }
  volatile int difference = left.size() != right.size();
  const char* other = left.size() == right.size() ? left.data() : right.data();
  TRY(in_pieces(vm.meter(), right, [&](std::string_view piece) {
    for (char byte : piece) difference = difference | (byte ^ *other++);
    return Status{};
  }));
  return difference == 0;
}

constexpr Member kMembers[] = {
    function<start_fixed<Algorithm::Md5>>("md5(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Sha1>>("sha1(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Sha224>>("sha224(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Sha256>>("sha256(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Sha384>>("sha384(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Sha512>>("sha512(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Sha3_224>>(
        "sha3_224(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Sha3_256>>(
        "sha3_256(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Sha3_384>>(
        "sha3_384(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Sha3_512>>(
        "sha3_512(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Shake128>>(
        "shake_128(data=?, *, usedforsecurity=True, string=?)"),
    function<start_fixed<Algorithm::Shake256>>(
        "shake_256(data=?, *, usedforsecurity=True, string=?)"),
    function<start_named>("start_named(name, data=?, string=?, /)"),
    function<start_blake2>("start_blake2(parameters, is_last_node, /)"),
    function<derive_key>("derive_key(inner, outer, salt, iterations, length, /)"),
    function<compare_digest>("compare_digest(a, b, /)"),
    unexported(Hash::kType),
};

}  // namespace

extern constinit const ModuleSpec kDigestsModule{.name = "_digests", .members = kMembers};

}  // namespace cloche
