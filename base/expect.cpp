#include "tickline/expect.hpp"

#include <stdexcept>
#include <string>

namespace tickline {

void throw_broken_invariant(const char* invariant) {
    throw std::logic_error(std::string("broken invariant: ") + invariant);
}

}  // namespace tickline
