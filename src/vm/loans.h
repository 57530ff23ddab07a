// Lists whose items are away for a while, as they are during a sort. A stop runs no `finally`, so
// the machine must be able to bring them back.
#pragma once

#include "vm/sequence.h"

namespace cloche {

// Moves the items of `owner` to a new list.
Result<List*> borrow_items(Vm& vm, List& owner);
// Ends the latest loan. The borrower is left with whatever the owner has gained meanwhile.
void return_items(Vm& vm);
void return_all_items(Vm& vm);

}  // namespace cloche
