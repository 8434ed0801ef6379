#pragma once

#include <cstdint>
#include <string_view>

#include "judge/compare/limit.h"

// A way in which a symbol's value can move although nothing got dearer.
namespace noworse {

struct Excuse {
  enum class Type : uint8_t {
    kDisplaced,   // Its share moved because the cost of `other`, or of most others, did.
    kFromCallee,  // It took over the cost of `other`, which looks inlined.
    kFromCaller,  // It took over cost from `other`, in which it looks no longer inlined.
    kWrapper,     // It is a new caller of `other`, which was called before.
  };

  Type type = Type::kDisplaced;
  std::string_view other;  // Empty for most others.
  bool proven = false;     // The absolute costs agree, as well as the shares.
};

}  // namespace noworse
