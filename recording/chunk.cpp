#include "recording/chunk.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <cstring>

#include "tickline/expect.hpp"

namespace tickline {
namespace {

constexpr std::array<std::uint8_t, 3> chunk_marker{'T', 'L', 'C'};
constexpr std::size_t window_bytes = 8192;
constexpr int compression_level = 1;

enum HeadField : std::uint8_t {
    kind_at = 3,
    size_at = 4,
    tick_at = 8,
    checkpoint_at = 16,
    payload_check_at = 20,
    head_check_at = 24,
};

template <class T>
void store_number(std::uint8_t* to, T value) {
    std::memcpy(to, &value, sizeof value);
}

template <class T>
T load_number(const std::uint8_t* from) {
    T value{};
    std::memcpy(&value, from, sizeof value);
    return value;
}

std::uint32_t check_of(Bytes bytes) {
    return static_cast<std::uint32_t>(hash_bytes(bytes));
}

std::uint32_t head_check_of(const std::uint8_t* head, std::uint32_t offset) {
    std::array<std::uint8_t, chunk_head_bytes> covered{};
    std::memcpy(covered.data(), head, head_check_at);
    store_number(&covered[head_check_at], offset);
    return check_of(covered);
}

}  // namespace

ChunkEncoder::ChunkEncoder() : zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
    if (!zstd_) throw std::bad_alloc();
}

void ChunkEncoder::start_file(const FileFormat& format) {
    start_ = 0;
    compresses_ = format.compressed;
    bytes_.assign(preamble_bytes, 0);
    std::ranges::copy(format.signature, bytes_.begin());
    store_number(&bytes_[format.signature.size()], format.version);
}

void ChunkEncoder::continue_file(std::uint32_t size) {
    start_ = size;
    bytes_.clear();
}

void ChunkEncoder::add(const ChunkHead& head, Bytes payload) {
    const std::uint32_t offset = end();
    const std::size_t capacity = ZSTD_compressBound(payload.size());
    if (capacity > max_payload_bytes) throw std::length_error("a record is larger than 16 MiB");
    if (offset + chunk_head_bytes + capacity > max_chunk_file_bytes) {
        throw std::length_error("a recording is larger than 2 GiB");
    }
    const std::size_t at = bytes_.size();
    bytes_.resize(at + chunk_head_bytes + capacity);
    std::uint8_t* out = &bytes_[at];
    std::size_t size = payload.size();
    if (compresses_) {
        size = ZSTD_compressCCtx(zstd_.get(), out + chunk_head_bytes, capacity, payload.data(),
                                 payload.size(), compression_level);
        expect(ZSTD_isError(size) == 0, "a payload compresses within its bound");
    } else {
        std::ranges::copy(payload, out + chunk_head_bytes);
    }

    std::ranges::copy(chunk_marker, out);
    out[kind_at] = head.kind;
    store_number(out + size_at, static_cast<std::uint32_t>(size));
    store_number(out + tick_at, head.tick);
    store_number(out + checkpoint_at, head.checkpoint);
    store_number(out + payload_check_at, check_of({out + chunk_head_bytes, size}));
    store_number(out + head_check_at, head_check_of(out, offset));
    bytes_.resize(at + chunk_head_bytes + size);
}

ChunkReader::ChunkReader(const ByteSource& source, const FileFormat& format)
    : source_(source),
      size_(source.size()),
      zstd_(format.compressed ? ZSTD_createDCtx() : nullptr, ZSTD_freeDCtx) {
    using enum RecordingError::Kind;
    if (format.compressed && !zstd_) throw std::bad_alloc();
    const Bytes start = view(0, std::min<std::size_t>(size_, preamble_bytes));
    const std::size_t compared = std::min(start.size(), format.signature.size());
    if (!std::ranges::equal(start.first(compared), Bytes(format.signature).first(compared))) {
        throw RecordingError(damaged, fmt::format("not a Tickline {}", format.name));
    }
    if (start.size() < preamble_bytes)
        throw RecordingError(empty, "the file is empty or cut short");
    const auto version = load_number<std::uint32_t>(&start[format.signature.size()]);
    if (version == 0 || version > format.version) {
        throw RecordingError(
            unsupported, fmt::format("needs {} format version {}; this program reads version {}",
                                     format.name, version, format.version));
    }
    version_ = version;
    if (size_ > max_chunk_file_bytes)
        throw RecordingError(damaged, "larger than the limit of 2 GiB");
}

std::optional<Chunk> ChunkReader::next() {
    if (position_ >= size_) return std::nullopt;
    const std::optional<Chunk> chunk = intact_at(position_);
    if (chunk) {
        position_ = chunk->end();
    } else if (find_head(position_ + 1, size_)) {
        reject(position_, "a chunk that fails its checksum");
    } else {
        torn_bytes_ = size_ - position_;
        position_ = size_;
    }
    return chunk;
}

std::optional<Chunk> ChunkReader::last_up_to(Tick tick) {
    std::optional<Chunk> best;
    std::uint64_t low = preamble_bytes;
    std::uint64_t high = size_;
    while (low < high) {
        const std::uint64_t middle = low + ((high - low) / 2);
        std::optional<Chunk> found = find_head(middle, high);
        while (found && !intact_at(found->offset)) found = find_head(found->end(), high);
        if (found && found->tick <= tick) {
            best = found;
            low = found->end();
        } else {
            high = middle;
        }
    }
    return best;
}

Chunk ChunkReader::at(std::uint32_t offset) {
    const std::optional<Chunk> chunk = intact_at(offset);
    if (!chunk) reject(offset, "a chunk that fails its checksum");
    return *chunk;
}

Bytes ChunkReader::payload(const Chunk& chunk) {
    const Bytes stored = view(chunk.end() - chunk.size, chunk.size);
    if (!zstd_) {
        payload_.assign(stored.begin(), stored.end());
        return payload_;
    }
    // The values for "unknown" and "error" are far above the limit too.
    const auto size = ZSTD_getFrameContentSize(stored.data(), stored.size());
    if (size > max_payload_bytes) reject(chunk.offset, "a payload of no sensible size");
    payload_.resize(size);
    if (ZSTD_decompressDCtx(zstd_.get(), payload_.data(), size, stored.data(), chunk.size) !=
        size) {
        reject(chunk.offset, "a payload that does not decompress");
    }
    return payload_;
}

void ChunkReader::reject(std::uint64_t offset, std::string_view what) {
    throw RecordingError(RecordingError::Kind::damaged,
                         fmt::format("damaged: {} at byte {}", what, offset));
}

Bytes ChunkReader::view(std::uint64_t offset, std::size_t count) {
    if (offset < window_offset_ || offset + count > window_offset_ + window_.size()) {
        window_.resize(std::min<std::uint64_t>(std::max(count, window_bytes), size_ - offset));
        window_offset_ = offset;
        source_.read(offset, window_);
    }
    return Bytes(window_).subspan(offset - window_offset_, count);
}

std::optional<Chunk> ChunkReader::head_at(std::uint64_t offset) {
    if (offset + chunk_head_bytes > size_) return std::nullopt;
    const std::uint8_t* head = view(offset, chunk_head_bytes).data();
    if (!std::equal(chunk_marker.begin(), chunk_marker.end(), head)) return std::nullopt;
    Chunk chunk;
    chunk.offset = static_cast<std::uint32_t>(offset);
    chunk.kind = head[kind_at];
    chunk.size = load_number<std::uint32_t>(head + size_at);
    chunk.tick = load_number<Tick>(head + tick_at);
    chunk.checkpoint = load_number<std::uint32_t>(head + checkpoint_at);
    chunk.payload_check = load_number<std::uint32_t>(head + payload_check_at);
    const bool valid =
        load_number<std::uint32_t>(head + head_check_at) == head_check_of(head, chunk.offset) &&
        chunk.size <= max_payload_bytes && chunk.tick >= 0 && chunk.tick <= max_recorded_tick;
    return valid ? std::optional(chunk) : std::nullopt;
}

std::optional<Chunk> ChunkReader::intact_at(std::uint64_t offset) {
    const std::optional<Chunk> chunk = head_at(offset);
    if (!chunk || chunk->end() > size_) return std::nullopt;
    const bool intact =
        check_of(view(offset + chunk_head_bytes, chunk->size)) == chunk->payload_check;
    return intact ? chunk : std::nullopt;
}

std::optional<Chunk> ChunkReader::find_head(std::uint64_t from, std::uint64_t before) {
    for (std::uint64_t offset = from; offset < before; ++offset) {
        if (std::optional<Chunk> chunk = head_at(offset)) return chunk;
    }
    return std::nullopt;
}

}  // namespace tickline
