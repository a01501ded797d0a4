#include "base/paths/admin_access.hpp"

#include <unistd.h>

#include <fstream>
#include <iomanip>

namespace tickline {

std::optional<std::string> read_word(const std::filesystem::path& file) {
    constexpr int max_word_bytes = 1024;
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::string word;
    std::ifstream{file} >> std::setw(max_word_bytes) >> word;
    if (word.starts_with(byte_order_mark)) word.erase(0, byte_order_mark.size());
    return word.empty() ? std::nullopt : std::optional{word};
}

void write_private(const std::filesystem::path& file, const std::string& word) {
    namespace fs = std::filesystem;
    std::string draft = file.string() + ".XXXXXX";
    const int descriptor = mkstemp(draft.data());  // With mode 0600.
    const bool written = descriptor >= 0 && close(descriptor) == 0 &&
                         std::ofstream{draft, std::ios::binary} << word << '\n'
                                                                << std::flush;
    const std::error_code cause{errno, std::generic_category()};
    if (!written) {
        std::remove(draft.c_str());
        throw std::runtime_error("cannot write " + file.string() + ": " + cause.message());
    }
    fs::rename(draft, file);
}

}  // namespace tickline
