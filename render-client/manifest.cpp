#include "render-client/manifest.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/text.hpp"

namespace tickline::render {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int manifest_version = 1;
constexpr std::size_t max_manifest_bytes = 1 << 20;
constexpr int max_manifest_depth = 8;
constexpr const char* manifest_name = "manifest.json";

[[noreturn]] void refuse(std::string_view key, std::string_view wanted) {
    throw std::runtime_error(fmt::format("\"{}\" must be {}", key, wanted));
}

void check_keys(const Json& object, const std::vector<std::string_view>& known) {
    if (!object.is_object()) throw std::runtime_error("expected an object in braces");
    for (const auto& item : object.items()) {
        if (std::ranges::find(known, item.key()) != known.end()) continue;
        throw std::runtime_error(fmt::format("unknown key \"{}\"; the keys are {}",
                                             excerpt(item.key()), comma_separated(known)));
    }
}

int whole_number(const Json& value, std::string_view key, int min, int max) {
    const double number = value.is_number() ? value.get<double>() : min - 1;
    if (number < min || number > max || number != static_cast<int>(number)) {
        refuse(key, fmt::format("given in whole numbers from {} to {}", min, max));
    }
    return static_cast<int>(number);
}

template <std::size_t count>
std::array<int, count> pixel_counts(const Json& object, const char* key, int min) {
    std::array<int, count> result{};
    if (!object.contains(key)) return result;
    const Json& list = object[key];
    if (!list.is_array() || list.size() != count) refuse(key, fmt::format("{} numbers", count));
    for (std::size_t i = 0; i < count; ++i) {
        result[i] = whole_number(list[i], key, min, max_sheet_pixels);
    }
    return result;
}

fs::path file_in(const fs::path& folder, const Json& object, const char* key) {
    if (!object.contains(key) || !object[key].is_string()) refuse(key, "a file's name");
    return (folder / object[key].get<std::string>()).lexically_normal();
}

SpriteEntry read_sprite(const Json& object, const fs::path& folder) {
    check_keys(object, {"sheet", "mask", "size", "first", "border", "loop"});
    SpriteEntry entry{.sheet = file_in(folder, object, "sheet"),
                      .size = pixel_counts<2>(object, "size", 1),
                      .border = pixel_counts<4>(object, "border", 0)};
    if (object.contains("mask")) entry.mask = file_in(folder, object, "mask");
    if (object.contains("first")) entry.first = whole_number(object["first"], "first", 0, 65535);
    if (object.contains("loop")) {
        const Json& loop = object["loop"];
        check_keys(loop, {"frames", "ms"});
        entry.loop_frames = whole_number(loop.value("frames", Json{}), "frames", 1, 256);
        entry.loop_ms = whole_number(loop.value("ms", Json{}), "ms", 1, 60'000);
    }
    return entry;
}

fs::path read_sound(const Json& object, const fs::path& folder) {
    check_keys(object, {"file"});
    return file_in(folder, object, "file");
}

template <class Entry>
std::map<std::string, Entry> read_section(const Json& root, const char* key, const fs::path& folder,
                                          Entry (*read)(const Json&, const fs::path&)) {
    std::map<std::string, Entry> entries;
    if (!root.contains(key)) return entries;
    if (!root[key].is_object()) refuse(key, "an object with an entry for each name");
    for (const auto& item : root[key].items()) {
        try {
            entries[item.key()] = read(item.value(), folder);
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(fmt::format("{}: {}", excerpt(item.key()), error.what()));
        }
    }
    return entries;
}

Manifest read_manifest(const fs::path& folder) {
    const fs::path file = folder / manifest_name;
    try {
        const std::string text = read_text_file(file, max_manifest_bytes);
        return parse_manifest(checked_text(text, max_manifest_bytes), folder);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
    }
}

// Returns whether `own` held any file to swap in.
bool swap_files(Manifest& manifest, const fs::path& stock, const fs::path& own) {
    bool any = false;
    const auto swap = [&](fs::path& file) {
        const fs::path replacement = own / file.lexically_relative(stock.lexically_normal());
        if (file.empty() || !fs::exists(replacement)) return false;
        file = replacement;
        return any = true;
    };
    for (auto& [name, entry] : manifest.sprites) {
        const bool own_mask = swap(entry.mask);
        if (swap(entry.sheet) && !own_mask) entry.mask.clear();  // Ours would not fit their art.
    }
    for (auto& [name, file] : manifest.sounds) swap(file);
    return any;
}

}  // namespace

Manifest parse_manifest(std::string_view json, const fs::path& folder) {
    const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
        if (depth > max_manifest_depth) throw std::runtime_error("nested too deeply");
        return true;
    };
    Json root;
    try {
        root = Json::parse(json, limit_depth);
    } catch (const Json::exception& error) {
        const std::string_view text = error.what();
        throw std::runtime_error(std::string{text.substr(text.find("] ") + 2)});  // Drops its id.
    }
    if (root.is_object() && root.value("version", Json{}) != manifest_version) {
        refuse("version",
               fmt::format("the number {}, the one that this client reads", manifest_version));
    }
    check_keys(root, {"version", "sprites", "sounds"});
    return {read_section(root, "sprites", folder, read_sprite),
            read_section(root, "sounds", folder, read_sound)};
}

Manifest load_manifest(const fs::path& stock, const fs::path& own) {
    Manifest manifest = read_manifest(stock);
    if (own.empty()) return manifest;
    if (!fs::is_directory(own)) throw std::runtime_error(own.string() + " is not a folder");
    if (fs::exists(own / manifest_name)) {
        Manifest merged = read_manifest(own);
        merged.sprites.merge(manifest.sprites);
        merged.sounds.merge(manifest.sounds);
        return merged;
    }
    if (!swap_files(manifest, stock, own)) {
        throw std::runtime_error(
            fmt::format("{} holds neither a {} nor a file that is named like one in {}",
                        own.string(), manifest_name, stock.string()));
    }
    return manifest;
}

}  // namespace tickline::render
