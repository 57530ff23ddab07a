// Takes the place of RE2's tables for \p{...}. The engine spells out every class that it gives RE2.
#include <re2/unicode_groups.h>

const re2::UGroup re2::unicode_groups[1] = {};
const int re2::num_unicode_groups = 0;
