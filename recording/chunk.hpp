#pragma once

// The container of recordings, and of the journal's private files. It is only ever appended to.
//
//     file   4 bytes of signature, u32 version, then chunks
//     chunk  "TLC", u8 kind, u32 size, i64 tick, u32 checkpoint, u32 payload check, u32 head check,
//            then the payload: one zstd frame of `size` bytes
//
// Numbers are little-endian. A check is the low half of an XXH3 hash. The head check covers the 24
// bytes before it followed by the chunk's offset as a u32, so a chunk is valid in one place only.
// That lets a reader find the next chunk from any offset, and bisect the file without an index.

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "recording/error.hpp"
#include "recording/packing.hpp"
#include "recording/source.hpp"
#include "tickline/input.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace tickline {

inline constexpr std::uint32_t preamble_bytes = 8;
inline constexpr std::uint32_t chunk_head_bytes = 28;
inline constexpr std::size_t max_payload_bytes = 16 << 20;  // Compressed or not.
inline constexpr std::uint64_t max_chunk_file_bytes = 1U << 31;
inline constexpr Tick max_recorded_tick = Tick{1} << 48;

struct FileFormat {
    std::string_view name;  // For messages.
    std::array<std::uint8_t, 4> signature;
    std::uint32_t version;   // What is written. Earlier ones are read too.
    bool compressed = true;  // If not, a payload is stored as it is.
};

struct ChunkHead {
    std::uint8_t kind = 0;
    Tick tick = 0;                 // The room's, before the chunk takes effect. It never falls.
    std::uint32_t checkpoint = 0;  // Offset of the newest checkpoint up to here, or 0.
};

// Encodes the bytes that come next in a file. One encoder serves any number of files in turn.
class ChunkEncoder {
public:
    ChunkEncoder();

    void start_file(const FileFormat& format);
    void continue_file(std::uint32_t size);
    void add(const ChunkHead& head, Bytes payload);

    [[nodiscard]] Bytes bytes() const {
        return bytes_;
    }  // Since the file was started or continued.
    [[nodiscard]] std::uint32_t start() const { return start_; }
    [[nodiscard]] std::uint32_t end() const {
        return start_ + static_cast<std::uint32_t>(bytes_.size());
    }

private:
    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> zstd_;
    std::vector<std::uint8_t> bytes_;
    std::uint32_t start_ = 0;
    bool compresses_ = true;
};

struct Chunk : ChunkHead {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;  // Of the stored payload.
    std::uint32_t payload_check = 0;

    [[nodiscard]] std::uint64_t end() const {
        return std::uint64_t{offset} + chunk_head_bytes + size;
    }
};

// Reads the chunks that a file held when this was made, keeping only one in memory.
// Whatever is wrong with them is thrown as a RecordingError.
class ChunkReader {
public:
    ChunkReader(const ByteSource& source, const FileFormat& format);

    // The next intact chunk, or nothing at the end. Bad bytes with no chunk after them are a torn
    // tail, which ends the file; bad bytes further in are damage.
    std::optional<Chunk> next();
    void go_to(std::uint32_t offset) { position_ = offset; }
    // The last intact chunk whose tick is at most `tick`, in a logarithmic number of small reads.
    std::optional<Chunk> last_up_to(Tick tick);
    // Reads aside, without disturbing next().
    Chunk at(std::uint32_t offset);

    // Valid until the next call.
    Bytes payload(const Chunk& chunk);
    void unpack(const Chunk& chunk, auto&... fields) {
        Unpacker in{payload(chunk)};
        in(fields...);
        if (!in.ok() || !in.empty()) reject(chunk.offset, "a malformed record");
    }

    [[nodiscard]] std::uint32_t version() const { return version_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] std::uint64_t torn_bytes() const {
        return torn_bytes_;
    }  // Once next() has ended.
    [[noreturn]] static void reject(std::uint64_t offset, std::string_view what);

private:
    Bytes view(std::uint64_t offset, std::size_t count);
    std::optional<Chunk> head_at(std::uint64_t offset);
    std::optional<Chunk> intact_at(std::uint64_t offset);
    std::optional<Chunk> find_head(std::uint64_t from, std::uint64_t before);

    const ByteSource& source_;
    std::uint64_t size_;
    std::uint32_t version_ = 0;
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> zstd_;  // Null if plain.
    std::uint64_t position_ = preamble_bytes;
    std::uint64_t torn_bytes_ = 0;
    std::uint64_t window_offset_ = 0;
    std::vector<std::uint8_t> window_;
    std::vector<std::uint8_t> payload_;
};

}  // namespace tickline
