#include "sim/import/tiled_cells.hpp"

#include <sodium.h>
#include <zlib.h>
#include <zstd.h>

#include <charconv>
#include <cstring>

#include "sim/import/refusal.hpp"
#include "sim/import/tiled_document.hpp"
#include "sim/limits.hpp"

namespace tickline::tiled {
namespace {

using Gids = std::vector<std::uint32_t>;

constexpr const char* white_space = " \t\r\n";

[[noreturn]] void refuse_count(std::size_t wanted) {
    refuse("its data does not hold the {} cells that its size calls for", wanted);
}

Gids gids_from_elements(pugi::xml_node holder, std::size_t count) {
    Gids gids;
    for (const pugi::xml_node tile : holder.children("tile")) {
        if (gids.size() == count) refuse_count(count);
        gids.push_back(static_cast<std::uint32_t>(integer_of(tile, "gid", 0, UINT32_MAX)));
    }
    return gids;
}

Gids gids_from_csv(const char* text, std::size_t count) {
    Gids gids;
    const char* end = text + std::strlen(text);
    for (text += std::strspn(text, white_space); text != end;) {
        if (gids.size() == count) refuse_count(count);
        const auto [after, error] = std::from_chars(text, end, gids.emplace_back());
        if (error != std::errc{}) refuse("its data has \"{}\" in place of a tile", excerpt(text));
        text = after + std::strspn(after, white_space);
        if (*text == ',') text += 1 + std::strspn(text + 1, white_space);
    }
    return gids;
}

std::vector<std::uint8_t> from_base64(std::string_view text) {
    std::vector<std::uint8_t> bytes(text.size() + 1);
    std::size_t size = 0;
    if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), white_space, &size,
                          nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
        refuse("its data is not valid base64");
    }
    bytes.resize(size);
    return bytes;
}

// Takes gzip and zlib alike. Returns whether the data filled `gids` exactly.
bool inflate_into(Gids& gids, std::vector<std::uint8_t>& bytes) {
    constexpr int either_header = 32;
    z_stream stream{};
    if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) throw std::bad_alloc{};
    stream.next_in = bytes.data();
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(gids.data());
    stream.avail_out = static_cast<uInt>(gids.size() * sizeof(std::uint32_t));
    const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    return whole;
}

Gids gids_from_base64(std::string_view text, std::string_view compression, std::size_t count) {
    std::vector<std::uint8_t> bytes = from_base64(text);
    Gids gids(count);
    const std::size_t size = count * sizeof(std::uint32_t);
    bool whole = false;
    if (compression.empty()) {
        if (bytes.size() != size) refuse_count(count);
        std::memcpy(gids.data(), bytes.data(), size);
        return gids;
    }
    if (compression == "gzip" || compression == "zlib") {
        whole = inflate_into(gids, bytes);
    } else if (compression == "zstd") {
        whole = ZSTD_decompress(gids.data(), size, bytes.data(), bytes.size()) == size;
    } else {
        refuse("the {} is not supported", named("compression", compression));
    }
    if (!whole) refuse("its {} data is damaged, or is not of {} cells", compression, count);
    return gids;
}

// `frame` gives the place and the size, `data` the form, and `holder` the cells.
Chunk read_chunk(pugi::xml_node frame, pugi::xml_node data, pugi::xml_node holder,
                 std::int64_t& cells) {
    const auto integer = [&](const char* name, std::int64_t min) {
        return static_cast<std::int32_t>(integer_of(frame, name, min, max_map_pixels));
    };
    Chunk chunk{
        integer("x", -max_map_pixels), integer("y", -max_map_pixels), integer("width", 1), {}};
    const std::int64_t area = std::int64_t{chunk.columns} * integer("height", 1);
    cells += area;
    if (cells > max_tile_cells) refuse("the map has more than 16,777,216 cells in all layers");

    const auto count = static_cast<std::size_t>(area);
    const std::string_view encoding = text_of(data, "encoding");
    if (encoding.empty()) {
        chunk.gids = gids_from_elements(holder, count);
    } else if (encoding == "csv") {
        chunk.gids = gids_from_csv(holder.child_value(), count);
    } else if (encoding == "base64") {
        chunk.gids = gids_from_base64(holder.child_value(), text_of(data, "compression"), count);
    } else {
        refuse("the {} is not supported", named("encoding", encoding));
    }
    if (chunk.gids.size() != count) refuse_count(count);
    return chunk;
}

}  // namespace

std::vector<Chunk> chunks_of(pugi::xml_node layer, bool infinite, std::int64_t& cells) {
    const pugi::xml_node data = layer.child("data");
    std::vector<Chunk> chunks;
    for (const pugi::xml_node chunk : data.children("chunk")) {
        chunks.push_back(read_chunk(chunk, data, chunk, cells));
    }
    const bool blank = data.child("tile").empty() && *data.child_value() == '\0';
    if (chunks.empty() && !(infinite && blank)) {
        chunks.push_back(read_chunk(layer, data, data, cells));
    }
    return chunks;
}

}  // namespace tickline::tiled
