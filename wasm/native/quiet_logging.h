// Stands in for RE2's util/logging.h, whose streams would bring the C++ locales into the module.
#define UTIL_LOGGING_H_

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/util.h"

struct Unheard {
  const Unheard& operator<<(const auto&) const { return *this; }
};

#define LOG(severity) Unheard()
#define VLOG(level) Unheard()
#define CHECK(condition) ((condition) ? Unheard() : (abort(), Unheard()))
#define CHECK_EQ(left, right) CHECK((left) == (right))
#define DCHECK(...) (void)0
#define DCHECK_EQ DCHECK
#define DCHECK_NE DCHECK
#define DCHECK_LE DCHECK
#define DCHECK_LT DCHECK
#define DCHECK_GE DCHECK
#define DCHECK_GT DCHECK
