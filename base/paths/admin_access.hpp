#pragma once

// What a server leaves in its data folder so that `tickline admin` finds it unaided.

#include <filesystem>
#include <optional>
#include <string>

namespace tickline {

inline constexpr std::string_view admin_token_file = "admin.token";
inline constexpr std::string_view admin_url_file = "admin.url";

// The file's first word, after any byte order mark. Nothing if it is absent, unreadable or empty.
std::optional<std::string> read_word(const std::filesystem::path& file);

// Replaces the file, whole or not at all, with one that only its owner can read. Throws.
void write_private(const std::filesystem::path& file, const std::string& word);

}  // namespace tickline
