#include "base/version.h"

namespace noworse {

std::string_view Version() { return NOWORSE_VERSION; }

std::string_view OwnRef() { return NOWORSE_REF; }

}  // namespace noworse
