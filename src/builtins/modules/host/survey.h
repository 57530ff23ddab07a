// Prepares values for the host to read.
//
// The host reads plain data in place. Any other object needs a *form*, which the prelude makes
// since it may take guest code: a dict, list or date that stands for the object, or else a tuple of
// a name and a text, which are ("Decimal", str(x)) and the like, or ("", repr(x)). A table of forms
// is a dict by id().
#pragma once

#include "vm/protocols.h"

namespace cloche {

// What the host sees of `value`: plain data, or an empty value for an opaque object.
Value plain_form(Vm& vm, Value value, const Dict* forms);
// Empty when `value` has no form in the table.
Value find_form(Vm& vm, Value value, const Dict* forms);

// Walks all that the host can reach from `roots`, and charges for the host's copy of it. Gives the
// objects that are not plain and have no form, or null when there is none.
Result<List*> survey(Vm& vm, Values roots, const Dict* forms);

}  // namespace cloche
