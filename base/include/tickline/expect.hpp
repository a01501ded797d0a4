#pragma once

namespace tickline {

[[noreturn]] void throw_broken_invariant(const char* invariant);

// Asserts against our own mistakes, in every build. It throws std::logic_error rather than
// aborting, so that a fault inside one room costs that room alone.
inline void expect(bool holds, const char* invariant) {
    if (!holds) [[unlikely]] {
        throw_broken_invariant(invariant);
    }
}

}  // namespace tickline
