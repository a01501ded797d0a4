#pragma once

#include <filesystem>

#include "protocol/channel/keys.hpp"

namespace tickline {

// The server's static key, made with mode 0600 if there is none yet. A damaged file is never
// replaced, since clients may have pinned its key: that throws std::runtime_error with a message
// for the user. Print to_string(fingerprint_of(key.public_key)).
KeyPair load_or_create_key(const std::filesystem::path& file);

}  // namespace tickline
