#include "tickline/state.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tickline {

std::uint64_t hash_bytes(Bytes bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

void StateWriter::grow(std::size_t count) {
    buffer_.resize(2 * (size_ + count));
}

}  // namespace tickline
