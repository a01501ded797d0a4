#include "server/art/art_library.hpp"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "protocol/art/art_file.hpp"

namespace tickline {
namespace {

using Json = nlohmann::json;

Bytes bytes_in(const std::string& content) {
    return {reinterpret_cast<const std::uint8_t*>(content.data()), content.size()};
}

// An entry for which `rename` throws is left out.
void rename_files(Json& section, const auto& rename) {
    Json kept = Json::object();
    for (const auto& item : section.items()) {
        try {
            Json entry = item.value();
            for (const char* key : {"sheet", "mask", "file"}) {
                if (entry.contains(key)) entry[key] = rename(entry[key].get<std::string>());
            }
            kept[item.key()] = std::move(entry);
        } catch (const std::exception& error) {
            spdlog::warn("Players cannot fetch \"{}\": {}", excerpt(item.key()),
                         escaped(error.what()));
        }
    }
    section = std::move(kept);
}

}  // namespace

ArtLibrary::ArtLibrary(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / "manifest.json";
    try {
        if (!std::filesystem::exists(file)) return;
        const std::string text = read_text_file(file, max_art_manifest_bytes);
        Json manifest = Json::parse(checked_text(text, max_art_manifest_bytes));
        std::map<std::string, std::string> renamed;  // Many entries may share a sheet.
        const auto rename = [&](const std::string& name) {
            if (!renamed.contains(name)) renamed.emplace(name, add(folder / name));
            return renamed[name];
        };
        for (const char* section : {"sprites", "sounds"}) {
            if (manifest.contains(section)) rename_files(manifest[section], rename);
        }
        std::string offered = manifest.dump();
        if (offered.size() > max_art_manifest_bytes) throw std::runtime_error("too many entries");
        files_[""] = std::move(offered);
    } catch (const std::exception& error) {
        files_.clear();
        spdlog::warn("Players cannot fetch any art: {}: {}", file.string(), escaped(error.what()));
    }
}

std::string ArtLibrary::add(const std::filesystem::path& file) {
    const auto refuse = [&](std::string_view why) {
        return std::runtime_error(fmt::format("{} {}", file.string(), why));
    };
    const auto is = [&](const char* kind) {
        return equal_ignoring_case(file.extension().string(), kind);
    };
    if (!is(".png") && !is(".wav") && !is(".ogg")) throw refuse("is no .png, .wav or .ogg");
    if (!std::filesystem::is_regular_file(file)) throw refuse("is missing");
    std::string content = read_text_file(file, max_art_file_bytes);
    if (content.empty()) throw refuse("is empty");
    if (content.size() > max_art_file_bytes) {
        throw refuse(fmt::format("is over {} MiB", max_art_file_bytes >> 20U));
    }
    std::string name = art_file_name(bytes_in(content));
    if (files_.contains(name)) return name;
    if (bytes_ + content.size() > max_art_bytes) {
        throw refuse(fmt::format("would bring all art to over {} MiB", max_art_bytes >> 20U));
    }
    bytes_ += content.size();
    files_.emplace(name, std::move(content));
    return name;
}

Bytes ArtLibrary::find(std::string_view name) const {
    const auto found = files_.find(name);
    return found != files_.end() ? bytes_in(found->second) : Bytes{};
}

}  // namespace tickline
