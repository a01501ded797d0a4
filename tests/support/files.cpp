#include "tests/support/files.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace tickline::test {

std::filesystem::path source_dir() {
    return SOURCE_DIR;
}

std::filesystem::path binary_dir() {
    return BINARY_DIR;
}

std::filesystem::path levels_dir() {
    return binary_dir() / "share/tickline/levels";
}

std::filesystem::path reference_dir() {
    constexpr int skipped = 77;
    std::filesystem::path folder = REFERENCE_DIR;
    if (folder.empty()) {
        std::fputs("skipped: the build was configured without TICKLINE_REFERENCE_DIR\n", stderr);
        std::_Exit(skipped);
    }
    return folder;
}

std::string read_file(const std::filesystem::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
}

void write_file(const std::filesystem::path& path, std::string_view content) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream file(path, std::ios::binary);
    if (!(file << content)) throw std::runtime_error("cannot write " + path.string());
}

TempDir::TempDir() {
    std::string name = (std::filesystem::temp_directory_path() / "tickline-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
}

TempDir::~TempDir() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace tickline::test
