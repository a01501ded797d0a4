#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tickline::test {

std::filesystem::path source_dir();
std::filesystem::path binary_dir();
std::filesystem::path levels_dir();  // Those of all the bundled games.

// Third-party traces, levels and vectors. When the build was given none, this ends the program with
// the status that CTest reports as "skipped", so only suites under tests/reference/ may call it.
std::filesystem::path reference_dir();

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

// A new, empty folder that is removed with this object.
class TempDir {
public:
    TempDir();
    ~TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

}  // namespace tickline::test
