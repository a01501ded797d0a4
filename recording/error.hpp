#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/plain_text.hpp"

namespace tickline {

// Why a recording cannot be used. The text is a plain phrase, safe to print.
class RecordingError : public std::runtime_error {
public:
    enum class Kind : std::uint8_t {
        empty,        // The file stops before its first checkpoint.
        damaged,      // Its bytes are not what was written.
        unsupported,  // It needs a format, a game or rules that this program lacks.
        diverged,     // It is intact, but its inputs do not give its hashes.
    };

    RecordingError(Kind kind, const std::string& text) : std::runtime_error(text), kind_(kind) {}

    [[nodiscard]] Kind kind() const { return kind_; }

private:
    Kind kind_;
};

// Text from a file, made short and fit for a terminal or a log.
inline std::string quoted_text(std::string_view text) {
    constexpr std::size_t max_bytes = 200;
    return '"' + printable(text.substr(0, max_bytes)) + (text.size() > max_bytes ? "...\"" : "\"");
}

}  // namespace tickline
