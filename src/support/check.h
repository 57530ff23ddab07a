#pragma once

// Guards against our own bugs, in release builds too. Nothing that a guest does may trip one.
#define CLOCHE_CHECK(condition) (__builtin_expect(!(condition), 0) ? __builtin_trap() : (void)0)
