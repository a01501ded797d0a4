#pragma once

// Figures from this test program's own operator new.

#include <cstdint>

namespace tickline::test {

std::int64_t heap_bytes();           // Live, on all threads.
std::uint64_t thread_allocations();  // So far, on the calling thread.

}  // namespace tickline::test
