// A Sandbox's dump, load and copy.
#include "cloche/internal/loading.h"
#include "sandbox.h"

namespace cloche::python {

namespace {

std::optional<std::string_view> to_key(nb::handle key) {
  if (key.is_none()) return {};
  return Utf8(key);
}

}  // namespace

template <class Session>
nb::tuple Sandbox<Session>::dump(nb::handle key, nb::handle annex) {
  DumpOptions options{to_key(key), Utf8(annex)};
  Dumped dumped = [&] {
    Unlocked unlocked(host_);
    return session_.dump(options);
  }();
  if (dumped.error) throw SnapshotError(*dumped.error);
  nb::list dropped;
  for (const std::string& name : dumped.dropped) dropped.append(to_str(name));
  return nb::make_tuple(nb::bytes(dumped.bytes.data(), dumped.bytes.size()), dropped);
}

template <class Session>
nb::bytes Sandbox<Session>::load(nb::handle bytes, nb::handle key) {
  std::vector<ToolSpec> tools;
  tools.reserve(tool_count_);
  for (Py_ssize_t index = 0; index < tool_count_; ++index) tools.push_back(tool(index).spec());
  LoadOptions options{.session = options_, .tools = tools, .key = to_key(key)};
  Utf8 blob(bytes);
  Restored restored = [&] {
    Unlocked unlocked(host_);
    return session_.restore(host_, blob, options);
  }();
  if (restored.error) throw SnapshotError(*restored.error);
  if (!add_errors()) throw SnapshotError{SnapshotError::Kind::Limit, kNoRoom};
  copy_timer_.begin_cell(options_.limits);
  take_up_cell(internal::limits_for_loading(options_.limits, std::string_view(blob).size()));
  return nb::bytes(restored.annex.data(), restored.annex.size());
}

template <class Session>
void Sandbox<Session>::copy(Sandbox& other) {
  if (auto error = session_.copy(host_, other.session_)) throw SnapshotError(*error);
  tool_count_ = other.tool_count_;
  if (other.handles_.objects) {
    handles_ = {other.handles_.objects.attr("copy")(), other.handles_.numbers.attr("copy")()};
  }
  Limits limits{.time = other.copy_timer_.limit(), .wall = Limits::kForever};
  copy_timer_.begin_cell(limits);
  take_up_cell(internal::limits_for_loading(limits, 0));
}

template <class Session>
void Sandbox<Session>::take_up_cell(const Limits& copy_limits) {
  progress_ = session_.progress();
  if (!has_cell()) return;
  // The cell paid for these copies when it made the calls.
  CopyTimer timer(copy_limits);
  try {
    for (const Call& call : session_.calls()) hand_over(call, receive(call, timer), Py_None);
  } catch (const CopyTimer::Stopped&) {
    throw SnapshotError{SnapshotError::Kind::Limit,
                        "the time limit was reached while copying a pending call's arguments"};
  }
  session_.pause();
}

template nb::tuple Sandbox<LocalSession>::dump(nb::handle, nb::handle);
template nb::bytes Sandbox<LocalSession>::load(nb::handle, nb::handle);
template void Sandbox<LocalSession>::copy(Sandbox&);
template void Sandbox<LocalSession>::take_up_cell(const Limits&);

template nb::tuple Sandbox<RemoteSession>::dump(nb::handle, nb::handle);
template nb::bytes Sandbox<RemoteSession>::load(nb::handle, nb::handle);
template void Sandbox<RemoteSession>::copy(Sandbox&);
template void Sandbox<RemoteSession>::take_up_cell(const Limits&);

}  // namespace cloche::python
