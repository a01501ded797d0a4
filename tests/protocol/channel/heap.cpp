#include "tests/protocol/channel/heap.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::int64_t> live_heap_bytes{0};
thread_local std::uint64_t allocations_here = 0;

// Just before each block.
struct alignas(std::max_align_t) BlockHeader {
    void* start;
    std::size_t size;
};

void* counted_allocate(std::size_t size, std::size_t alignment) {
    const std::size_t offset = std::max(alignment, sizeof(BlockHeader));
    void* start = nullptr;
    if (posix_memalign(&start, offset, offset + size) != 0) std::abort();
    void* block = static_cast<char*>(start) + offset;
    static_cast<BlockHeader*>(block)[-1] = {start, size};
    live_heap_bytes += static_cast<std::int64_t>(size);
    ++allocations_here;
    return block;
}

void counted_free(void* block) {
    if (block == nullptr) return;
    const BlockHeader header = static_cast<BlockHeader*>(block)[-1];
    live_heap_bytes -= static_cast<std::int64_t>(header.size);
    std::free(header.start);
}

}  // namespace

void* operator new(std::size_t size) {
    return counted_allocate(size, 1);
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return counted_allocate(size, 1);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return counted_allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept {
    counted_free(block);
}
void operator delete(void* block, std::size_t) noexcept {
    counted_free(block);
}
void operator delete(void* block, std::align_val_t) noexcept {
    counted_free(block);
}
void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
    counted_free(block);
}

namespace tickline::test {

std::int64_t heap_bytes() {
    return live_heap_bytes;
}
std::uint64_t thread_allocations() {
    return allocations_here;
}

}  // namespace tickline::test
