#include "vm/loans.h"

#include "vm/vm.h"

namespace cloche {

Result<List*> borrow_items(Vm& vm, List& owner) {
  List* borrower = TRY(List::make(vm));
  List* const loan[] = {&owner, borrower};
  TRY(vm.loans.append(vm, loan));
  std::swap(owner.items, borrower->items);
  return borrower;
}

void return_items(Vm& vm) {
  if (vm.loans.empty()) return;
  List* borrower = vm.loans.pop();
  std::swap(vm.loans.pop()->items, borrower->items);
}

void return_all_items(Vm& vm) {
  while (!vm.loans.empty()) return_items(vm);
}

}  // namespace cloche
