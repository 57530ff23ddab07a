// All that the engine can ask of the outside world.
#pragma once

#include "vm/library.h"

namespace cloche {

enum class Stream : uint8_t { Stdout, Stderr };

class Host {
 public:
  // Fails with an output stop when the limit is reached.
  virtual Status write(Stream stream, std::string_view text) = 0;
  // A namespace that the host registered under `name`, or null.
  virtual Result<Module*> find_module(std::string_view name) = 0;
  virtual bool allows_module(std::string_view name) = 0;
  // Visits every value that the host keeps across instructions.
  virtual void trace(Tracer& visit) = 0;

 protected:
  ~Host() = default;
};

}  // namespace cloche
