#include "call_log.h"

#include <algorithm>

namespace cloche::python {

namespace {

// The latest this many are always kept.
constexpr ptrdiff_t kKept = 10'000;

}  // namespace

void CallLog::add(uint64_t call, size_t tool, uint32_t line, const Arguments& arguments) {
  nb::object args = arguments.args;
  nb::object keywords = arguments.keywords ? arguments.keywords : nb::none();
  if (arguments.is_large) {
    nb::object shorten = nb::module_::import_("cloche._values").attr("short_arguments");
    nb::object both = shorten(args, keywords);
    args = both[0];
    keywords = both[1];
  }
  if (std::ssize(entries_) == 2 * kKept) drop_oldest();
  arguments_.push_back(std::move(args));
  arguments_.push_back(std::move(keywords));
  entries_.push_back({call, tool, line, static_cast<uint64_t>(State::NotDone)});
}

void CallLog::drop_oldest() {
  auto end = entries_.begin() + kKept;
  dropped_done_ +=
      std::ranges::count(entries_.begin(), end, static_cast<uint64_t>(State::Done), &Entry::state);
  entries_.erase(entries_.begin(), end);
  std::vector<nb::object> kept(arguments_.begin() + 2 * kKept, arguments_.end());
  kept.swap(arguments_);
}

void CallLog::mark(uint64_t call, State state) {
  if (entries_.empty()) return;
  auto entry = entries_.end() - 1;
  if (call < entry->id) entry = std::ranges::lower_bound(entries_, call, {}, &Entry::id);
  if (entry->id == call) entry->state = static_cast<uint64_t>(state);
}

nb::object CallLog::to_python() const {
  if (entries_.empty()) return nb::none();
  nb::object list = checked(PyList_New(std::ssize(arguments_)));
  Py_ssize_t filled = 0;
  for (const nb::object& item : arguments_) {
    PyList_SET_ITEM(list.ptr(), filled++, item.inc_ref().ptr());
  }
  return nb::make_tuple(nb::bytes(entries_.data(), entries_.size() * sizeof(Entry)), list,
                        dropped_done_, nb::tuple());
}

int CallLog::traverse(visitproc visit, void* arg) const {
  for (const nb::object& item : arguments_) Py_VISIT(item.ptr());
  return 0;
}

// Dropping an argument can start a collection, which must find the log whole.
void CallLog::clear() { CallLog dropped = std::exchange(*this, {}); }

}  // namespace cloche::python
