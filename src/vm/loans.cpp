#include "vm/loans.h"

#include "vm/vm.h"

namespace cloche {
namespace {

// Names an overlay, and in it a list of each owner followed by its borrower.
constexpr Str* kLoans = "loans"_s;

List* find_loans(Vm& vm) {
  const Dict* state = vm.find_overlay(*kLoans);
  return state != nullptr ? state->get(*kLoans).as<List>() : nullptr;
}

}  // namespace

Result<List*> borrow_items(Vm& vm, List& owner) {
  List* loans = find_loans(vm);
  if (loans == nullptr) {
    loans = TRY(List::make(vm));
    TRY(TRY(vm.overlay(*kLoans))->set(vm, kLoans, loans));
  }
  List* borrower = TRY(List::make(vm));
  const Value loan[] = {&owner, borrower};
  TRY(loans->items.append(vm, loan));
  std::swap(owner.items, borrower->items);
  return borrower;
}

void return_items(Vm& vm) {
  List* loans = find_loans(vm);
  if (loans == nullptr || loans->items.empty()) return;
  List* borrower = loans->items.pop().as<List>();
  std::swap(loans->items.pop().as<List>()->items, borrower->items);
}

void return_all_items(Vm& vm) {
  for (List* loans = find_loans(vm); loans != nullptr && !loans->items.empty();) return_items(vm);
}

}  // namespace cloche
