#include "support/natural.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace cloche::natural {
namespace {

using Wide = uint64_t;
using Product = unsigned __int128;

constexpr size_t kKaratsubaLimbs = 64;
constexpr size_t kLimbsPerStep = 4;
constexpr size_t kLimbsPerPiece = 1 << 14;

// Calls `visit` with each index below `count`, in order, and charges for it in pieces.
template <class Visit>
[[gnu::always_inline]] inline Status for_each_limb(Meter& meter, size_t count, Visit visit) {
  for (size_t at = 0; at < count;) {
    size_t piece = std::min(count - at, kLimbsPerPiece);
    TRY(meter.charge(piece / kLimbsPerStep + 1));
    for (size_t end = at + piece; at < end; ++at) visit(at);
  }
  return {};
}

Result<Limb*> resize(Buffer& out, size_t size) {
  out.clear();
  return out.extend(size);
}

// The inner loops take two limbs at a time, as one machine word.
static_assert(std::endian::native == std::endian::little);

Wide load_pair(const Limb* limbs, size_t pair) {
  Wide word = 0;
  std::memcpy(&word, limbs + 2 * pair, sizeof word);
  return word;
}

void store_pair(Limb* limbs, size_t pair, Wide word) {
  std::memcpy(limbs + 2 * pair, &word, sizeof word);
}

Product load_product(View number) {
  Product value = 0;
  for (size_t i = number.size(); i-- > 0;) value = value << kLimbBits | number[i];
  return value;
}

Status store_product(Buffer& out, Product value) {
  std::memcpy(TRY(resize(out, sizeof value / sizeof(Limb))), &value, sizeof value);
  trim(out);
  return out.meter().charge(2);
}

Limb limb_at(View number, uint64_t index) { return index < number.size() ? number[index] : 0; }

// Adds kSign * `amount` to `word`, and gives 1 if that wraps around.
template <int kSign>
Wide accumulate(Wide& word, Wide amount) {
  bool wraps = kSign > 0 ? __builtin_add_overflow(word, amount, &word)
                         : __builtin_sub_overflow(word, amount, &word);
  return wraps ? 1 : 0;
}

// left + kSign * right. Writes left.size() limbs and gives the carry. `right` is no longer, and
// `out` may be `left`.
template <int kSign>
Result<Limb> combine_limbs(Meter& meter, Limb* out, View left, View right) {
  size_t pairs = right.size() / 2;
  Wide overflow = 0;
  TRY(for_each_limb(meter, pairs, [&](size_t i) {
    Wide word = load_pair(left.data(), i);
    Wide first = accumulate<kSign>(word, load_pair(right.data(), i));
    overflow = first + accumulate<kSign>(word, overflow);
    store_pair(out, i, word);
  }));
  int64_t carry = kSign * static_cast<int64_t>(overflow);
  TRY(for_each_limb(meter, left.size() - 2 * pairs, [&](size_t i) {
    i += 2 * pairs;
    carry += left[i] + kSign * int64_t{limb_at(right, i)};
    out[i] = static_cast<Limb>(carry);
    carry >>= kLimbBits;
  }));
  return static_cast<Limb>(carry);
}
constexpr auto add_limbs = combine_limbs<1>;
constexpr auto subtract_limbs = combine_limbs<-1>;

// Adds number * factor to the number.size() limbs at `out`, and gives the carry.
Result<Wide> add_multiple(Meter& meter, Limb* out, View number, Wide factor) {
  Wide carry = 0;
  TRY(for_each_limb(meter, number.size() / 2, [&](size_t i) {
    Product product = Product{load_pair(number.data(), i)} * factor;
    Wide word = load_pair(out, i);
    Wide high = static_cast<Wide>(product >> 64) + accumulate<1>(word, static_cast<Wide>(product));
    carry = high + accumulate<1>(word, carry);
    store_pair(out, i, word);
  }));
  if (number.size() % 2 == 0) return carry;
  Limb& last = out[number.size() - 1];
  Product sum = Product{number.back()} * factor + last + carry;
  last = static_cast<Limb>(sum);
  return static_cast<Wide>(sum >> kLimbBits);
}

// Subtracts number * factor from the number.size() limbs at `out`, and gives the borrow. The size
// is even.
Result<Wide> subtract_multiple(Meter& meter, Limb* out, View number, Wide factor) {
  Wide borrow = 0;
  TRY(for_each_limb(meter, number.size() / 2, [&](size_t i) {
    Product product = Product{load_pair(number.data(), i)} * factor;
    Wide word = load_pair(out, i);
    Wide high = static_cast<Wide>(product >> 64) + accumulate<-1>(word, static_cast<Wide>(product));
    borrow = high + accumulate<-1>(word, borrow);
    store_pair(out, i, word);
  }));
  return borrow;
}

Status multiply_limbs(Meter& meter, Limb* out, View left, View right);

Status multiply_by_rows(Meter& meter, Limb* out, View longer, View shorter) {
  std::fill_n(out, longer.size(), 0);
  for (size_t pair = 0; pair < shorter.size() / 2; ++pair) {
    Wide carry = TRY(add_multiple(meter, out + 2 * pair, longer, load_pair(shorter.data(), pair)));
    store_pair(out + longer.size(), pair, carry);
  }
  if (size_t row = shorter.size() - 1; shorter.size() % 2 == 1) {
    out[longer.size() + row] =
        static_cast<Limb>(TRY(add_multiple(meter, out + row, longer, shorter[row])));
  }
  return {};
}

// Cuts `longer` into slices the size of `shorter`, on which Karatsuba's method pays.
Status multiply_by_slices(Meter& meter, Limb* out, View longer, View shorter) {
  Vec<Limb> scratch(meter);
  Limb* product = TRY(scratch.extend(2 * shorter.size()));
  std::fill_n(out, shorter.size(), 0);
  for (size_t at = 0; at < longer.size(); at += shorter.size()) {
    View slice = longer.subspan(at, std::min(shorter.size(), longer.size() - at));
    TRY(multiply_limbs(meter, product, slice, shorter));
    TRY(add_limbs(meter, out + at, {product, slice.size() + shorter.size()},
                  {out + at, shorter.size()}));
  }
  return {};
}

// Karatsuba: the middle term is (low + high) * (low + high) less the two outer products.
Status multiply_by_halves(Meter& meter, Limb* out, View left, View right) {
  size_t half = (left.size() + 1) / 2;
  size_t size = left.size() + right.size();
  TRY(multiply_limbs(meter, out, left.first(half), right.first(half)));
  TRY(multiply_limbs(meter, out + 2 * half, left.subspan(half), right.subspan(half)));

  Vec<Limb> scratch(meter);
  Limb* left_sum = TRY(scratch.extend(4 * (half + 1)));
  Limb* right_sum = left_sum + half + 1;
  Limb* middle = right_sum + half + 1;
  View middle_view(middle, 2 * (half + 1));
  left_sum[half] = TRY(add_limbs(meter, left_sum, left.first(half), left.subspan(half)));
  right_sum[half] = TRY(add_limbs(meter, right_sum, right.first(half), right.subspan(half)));
  TRY(multiply_limbs(meter, middle, {left_sum, half + 1}, {right_sum, half + 1}));
  TRY(subtract_limbs(meter, middle, middle_view, {out, 2 * half}));
  TRY(subtract_limbs(meter, middle, middle_view, {out + 2 * half, size - 2 * half}));
  TRY(add_limbs(meter, out + half, {out + half, size - half}, trimmed(middle_view)));
  return {};
}

// Writes left.size() + right.size() limbs. Each level of recursion about halves the longer side.
Status multiply_limbs(Meter& meter, Limb* out, View left, View right) {
  if (left.size() < right.size()) std::swap(left, right);
  if (right.size() < kKaratsubaLimbs) return multiply_by_rows(meter, out, left, right);
  if (right.size() <= (left.size() + 1) / 2) return multiply_by_slices(meter, out, left, right);
  return multiply_by_halves(meter, out, left, right);
}

// Knuth's algorithm D, with a pair of limbs for a digit. Both numbers are whole pairs, and the
// divisor's top bit is set. `rest` starts as the dividend, whose top divisor.size() limbs are below
// the divisor, and ends as the remainder.
Status divide_normalized(Buffer& quotient, Buffer& rest, View divisor) {
  Meter& meter = quotient.meter();
  size_t size = divisor.size();
  size_t pairs = size / 2;
  Wide first = load_pair(divisor.data(), pairs - 1);
  Wide second = pairs > 1 ? load_pair(divisor.data(), pairs - 2) : 0;
  Limb* digits = TRY(resize(quotient, rest.size() - size));
  for (size_t at = quotient.size() / 2; at-- > 0;) {
    Limb* window = rest.data() + 2 * at;
    Wide highest = load_pair(window, pairs);
    Product top = Product{highest} << 64 | load_pair(window, pairs - 1);
    Wide third = pairs > 1 ? load_pair(window, pairs - 2) : 0;
    Wide guess = highest < first ? static_cast<Wide>(top / first) : UINT64_MAX;
    Product left_over = top - Product{guess} * first;
    while (left_over <= UINT64_MAX && Product{guess} * second > (left_over << 64 | third)) {
      --guess;
      left_over += first;
    }
    if (TRY(subtract_multiple(meter, window, divisor, guess)) > highest) {
      --guess;
      TRY(add_limbs(meter, window, {window, size}, divisor));
    }
    store_pair(digits, at, guess);
  }
  rest.truncate(size);
  trim(rest);
  trim(quotient);
  return {};
}

bool bit_at(View number, uint64_t index) {
  return (number[index / kLimbBits] >> index % kLimbBits & 1) != 0;
}

// The 31 bits or fewer that start at bit `start`, for a number below 2**(start + 31).
int64_t bits_from(View number, uint64_t start) {
  uint64_t index = start / kLimbBits;
  Wide pair = Wide{limb_at(number, index + 1)} << kLimbBits | limb_at(number, index);
  return static_cast<int64_t>(pair >> start % kLimbBits);
}

// Lehmer's step: runs Euclid's algorithm on the leading bits for as long as they decide its
// quotients, then applies them all at once. False when they decide none.
Result<bool> reduce_by_leading_bits(Buffer& larger, Buffer& smaller) {
  uint64_t start = bit_length(larger.span()) - 31;
  int64_t high = bits_from(larger.span(), start);
  int64_t low = bits_from(smaller.span(), start);
  int64_t a = 1, b = 0, c = 0, d = 1;
  while (low + c > 0 && low + d > 0) {
    int64_t quotient = (high + a) / (low + c);
    if (quotient != (high + b) / (low + d)) break;
    a = std::exchange(c, a - quotient * c);
    b = std::exchange(d, b - quotient * d);
    high = std::exchange(low, high - quotient * low);
  }
  if (b == 0) return false;
  TRY(smaller.append(larger.size() - smaller.size(), 0));
  int64_t first = 0, second = 0;
  TRY(for_each_limb(larger.meter(), larger.size(), [&](size_t i) {
    first += a * larger[i] + b * smaller[i];
    second += c * larger[i] + d * smaller[i];
    larger[i] = static_cast<Limb>(first);
    smaller[i] = static_cast<Limb>(second);
    first >>= kLimbBits;
    second >>= kLimbBits;
  }));
  trim(larger);
  trim(smaller);
  return true;
}

}  // namespace

View trimmed(View limbs) {
  size_t size = limbs.size();
  while (size > 0 && limbs[size - 1] == 0) --size;
  return limbs.first(size);
}

void trim(Buffer& number) { number.truncate(trimmed(number.span()).size()); }

Status assign(Buffer& out, View number) {
  TRY(out.meter().charge_bytes(number.size_bytes()));
  out.clear();
  return out.append(number);
}

Status assign(Buffer& out, uint64_t number) {
  const Limb limbs[] = {static_cast<Limb>(number), static_cast<Limb>(number >> kLimbBits)};
  return assign(out, trimmed(limbs));
}

uint64_t bit_length(View number) {
  if (number.empty()) return 0;
  return uint64_t{number.size()} * kLimbBits - std::countl_zero(number.back());
}

int compare(View left, View right) {
  if (left.size() != right.size()) return left.size() < right.size() ? -1 : 1;
  for (size_t i = left.size(); i-- > 0;) {
    if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
  }
  return 0;
}

Status add(Buffer& out, View left, View right) {
  if (left.size() < right.size()) std::swap(left, right);
  Limb* limbs = TRY(resize(out, left.size() + 1));
  limbs[left.size()] = TRY(add_limbs(out.meter(), limbs, left, right));
  trim(out);
  return {};
}

Status subtract(Buffer& out, View left, View right) {
  Limb* limbs = TRY(resize(out, left.size()));
  TRY(subtract_limbs(out.meter(), limbs, left, right));
  trim(out);
  return {};
}

Status multiply(Buffer& out, View left, View right) {
  out.clear();
  if (left.empty() || right.empty()) return {};
  if (left.size() <= 2 && right.size() <= 2) {
    return store_product(out, Product{low_bits(left)} * low_bits(right));
  }
  Limb* limbs = TRY(out.extend(left.size() + right.size()));
  TRY(multiply_limbs(out.meter(), limbs, left, right));
  trim(out);
  return {};
}

Status divide(Buffer& quotient, Buffer& remainder, View dividend, View divisor) {
  CLOCHE_CHECK(!divisor.empty());
  if (dividend.size() < divisor.size()) {
    quotient.clear();
    return assign(remainder, dividend);
  }
  if (dividend.size_bytes() <= sizeof(Product)) {
    // Products of two machine words, as in hashes and modular arithmetic, are the common case.
    Product above = load_product(dividend);
    Product below = load_product(divisor);
    Product whole = above / below;
    TRY(store_product(quotient, whole));
    return store_product(remainder, above - whole * below);
  }
  if (divisor.size() == 1) {
    TRY(assign(quotient, dividend));
    return assign(remainder, TRY(divide_in_place(quotient, divisor[0])));
  }
  unsigned shift = std::countl_zero(divisor.back()) + (divisor.size() % 2 == 1 ? kLimbBits : 0);
  Buffer scaled_divisor(quotient.meter());
  Buffer rest(quotient.meter());
  TRY(shift_left(scaled_divisor, divisor, shift));
  TRY(shift_left(rest, dividend, shift));
  // A top limb of zero keeps the first digit in range.
  TRY(rest.append(2 - rest.size() % 2, 0));
  TRY(divide_normalized(quotient, rest, scaled_divisor.span()));
  TRY(shift_right(remainder, rest.span(), shift));
  return {};
}

Status shift_left(Buffer& out, View number, uint64_t bits) {
  out.clear();
  if (number.empty()) return {};
  Meter& meter = out.meter();
  size_t size = TRY(meter.add(bits / kLimbBits, number.size() + 1));
  size_t zeros = size - number.size() - 1;
  Limb* limbs = TRY(out.extend(size));
  TRY(for_each_limb(meter, zeros, [&](size_t i) { limbs[i] = 0; }));
  Wide carry = 0;
  TRY(for_each_limb(meter, number.size(), [&](size_t i) {
    carry |= Wide{number[i]} << bits % kLimbBits;
    limbs[zeros + i] = static_cast<Limb>(carry);
    carry >>= kLimbBits;
  }));
  out.back() = static_cast<Limb>(carry);
  trim(out);
  return {};
}

Result<bool> shift_right(Buffer& out, View number, uint64_t bits) {
  out.clear();
  if (bits / kLimbBits >= number.size()) return !number.empty();
  size_t dropped = bits / kLimbBits;
  unsigned shift = bits % kLimbBits;
  View kept = number.subspan(dropped);
  Limb lost = kept[0] & ((Limb{1} << shift) - 1);
  TRY(for_each_limb(out.meter(), dropped, [&](size_t i) { lost |= number[i]; }));
  Limb* limbs = TRY(out.extend(kept.size()));
  TRY(for_each_limb(out.meter(), kept.size(), [&](size_t i) {
    limbs[i] = static_cast<Limb>((Wide{limb_at(kept, i + 1)} << kLimbBits | kept[i]) >> shift);
  }));
  trim(out);
  return lost != 0;
}

Status multiply_add(Buffer& number, Limb factor, Limb addend) {
  Limb* limbs = number.data();
  Wide carry = addend;
  TRY(for_each_limb(number.meter(), number.size(), [&](size_t i) {
    carry += Wide{limbs[i]} * factor;
    limbs[i] = static_cast<Limb>(carry);
    carry >>= kLimbBits;
  }));
  if (carry != 0) TRY(number.push(static_cast<Limb>(carry)));
  trim(number);
  return {};
}

Result<Limb> divide_in_place(Buffer& number, Limb divisor) {
  Limb* end = number.end();
  Wide rest = 0;
  TRY(for_each_limb(number.meter(), number.size(), [&](size_t i) {
    Limb& limb = *(end - i - 1);
    rest = rest << kLimbBits | limb;
    limb = static_cast<Limb>(rest / divisor);
    rest %= divisor;
  }));
  trim(number);
  return static_cast<Limb>(rest);
}

Status power(Buffer& out, View base, uint64_t exponent) {
  if (exponent == 0) return assign(out, 1);
  if (bit_length(base) <= 1) return assign(out, base);
  Meter& meter = out.meter();

  // A result that cannot fit is refused now, not after minutes of squaring.
  uint64_t least_bits = 0;
  if (__builtin_mul_overflow(bit_length(base) - 1, exponent, &least_bits)) {
    return meter.stop(Stop::Memory);
  }
  TRY(meter.admit(least_bits / 8));
  meter.release(least_bits / 8);

  // Factors of two become one shift at the end.
  size_t zeros = 0;
  while (base[zeros] == 0) ++zeros;
  uint64_t twos = uint64_t{zeros} * kLimbBits + std::countr_zero(base[zeros]);
  Buffer odd(meter);
  TRY(shift_right(odd, base, twos));

  Buffer other(meter);
  Buffer* result = &out;
  Buffer* spare = &other;
  TRY(assign(*result, odd.span()));
  for (int bit = static_cast<int>(std::bit_width(exponent)) - 2; bit >= 0; --bit) {
    TRY(multiply(*spare, result->span(), result->span()));
    if ((exponent >> bit & 1) != 0) {
      TRY(multiply(*result, spare->span(), odd.span()));
    } else {
      std::swap(result, spare);
    }
  }
  if (result == &out) TRY(assign(other, out.span()));
  return shift_left(out, other.span(), twos * exponent);
}

Status power_modulo(Buffer& out, View base, View exponent, View modulus) {
  Meter& meter = out.meter();
  Buffer product(meter), quotient(meter), factor(meter);
  auto multiply_out_by = [&](View number) -> Status {
    TRY(multiply(product, out.span(), number));
    return divide(quotient, out, product.span(), modulus);
  };
  // A long exponent is taken several bits at a time, from a table of the powers that those spell.
  constexpr uint64_t kLongExponent = 64;
  unsigned window = bit_length(exponent) > kLongExponent ? 4 : 1;
  size_t width = modulus.size();
  Buffer table(meter);
  TRY(divide(quotient, factor, base, modulus));
  TRY(assign(out, factor.span()));
  for (Limb digit = 1; digit < Limb{1} << window; ++digit) {
    if (digit > 1) TRY(multiply_out_by(factor.span()));
    TRY(meter.charge_bytes(modulus.size_bytes()));
    TRY(table.append(out.span()));
    TRY(table.append(width - out.size(), 0));
  }
  TRY(assign(out, bit_length(modulus) > 1 ? 1 : 0));
  Limb digit = 0;
  for (uint64_t bit = bit_length(exponent); bit-- > 0;) {
    TRY(multiply_out_by(out.span()));
    digit = 2 * digit + (bit_at(exponent, bit) ? 1 : 0);
    if (bit % window != 0 || digit == 0) continue;
    TRY(multiply_out_by(trimmed({table.data() + (digit - 1) * width, width})));
    digit = 0;
  }
  return {};
}

Status greatest_common_divisor(Buffer& out, View left, View right) {
  Meter& meter = out.meter();
  if (compare(left, right) < 0) std::swap(left, right);
  Buffer first(meter), second(meter), third(meter), quotient(meter);
  Buffer *larger = &first, *smaller = &second, *spare = &third;
  TRY(assign(first, left));
  TRY(assign(second, right));
  while (larger->size() > 2) {
    if (smaller->empty()) return assign(out, larger->span());
    if (TRY(reduce_by_leading_bits(*larger, *smaller))) continue;
    TRY(divide(quotient, *spare, larger->span(), smaller->span()));
    larger = std::exchange(smaller, std::exchange(spare, larger));
  }
  return assign(out, std::gcd(low_bits(larger->span()), low_bits(smaller->span())));
}

}  // namespace cloche::natural
