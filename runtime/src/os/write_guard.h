// Holds up the host's stores to some pages, while its loads go on.
#pragma once

#include <vector>

#include "support.h"

namespace COCLPY_INTERNAL coclpy {
namespace os {

struct WriteGuard {
  std::vector<std::pair<Address, size_t>> ranges;
  // If this is set, a store that has waited `patience` seconds ends the program with it.
  std::string complaint = {};
  int patience = 10;

  // The pages open again when every guard that was raised has been lowered.
  void raise() const;
  void lower() const;
};

// For the handler of faults: waits, and tells whether the store should be tried again.
bool wait_at_guard(Address address);
void intercept_page_faults();

}  // namespace os
}  // namespace coclpy
