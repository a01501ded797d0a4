#include "server/workers/key_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sodium.h>

#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include "net/descriptor.hpp"

namespace tickline {
namespace {

// The file is one line: this label, then the secret key in hexadecimal.
constexpr std::string_view key_label = "tickline-key-1 ";
constexpr std::size_t max_key_file_bytes = 1024;

[[noreturn]] void fail_key_file(std::string_view verb, const std::filesystem::path& file) {
    const std::string cause = std::generic_category().message(errno);
    throw std::runtime_error(
        fmt::format("cannot {} the server key {}: {}", verb, file.string(), cause));
}

KeyPair read_key(const std::filesystem::path& file) {
    const Descriptor in{::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    std::array<char, max_key_file_bytes> buffer{};
    const ssize_t size = in.get() < 0 ? -1 : ::read(in.get(), buffer.data(), buffer.size());
    if (size < 0) fail_key_file("read", file);

    // Searching for the label passes over a byte order mark and blank lines.
    const std::string_view text{buffer.data(), static_cast<std::size_t>(size)};
    const std::size_t label_at = text.find(key_label);
    if (label_at != std::string_view::npos) {
        const std::string_view digits = text.substr(label_at + key_label.size());
        SecretKey secret{};
        std::size_t length = 0;
        const int status = sodium_hex2bin(secret.data(), secret.size(), digits.data(),
                                          digits.size(), " \t\r\n", &length, nullptr);
        if (status == 0 && length == secret.size()) return KeyPair::from_secret(secret);
    }
    throw std::runtime_error(fmt::format(
        "{} is damaged, or is not a server key of this version. Restore it, or delete it to make a "
        "new key, which clients that pinned the old one will refuse",
        file.string()));
}

// The key appears whole or not at all, and of two servers that start together one wins.
void create_key(const std::filesystem::path& file) {
    Entropy entropy = Entropy::from_system();
    const SecretKey secret = KeyPair::generate(entropy).secret_key;
    std::array<char, (2 * sizeof secret) + 1> digits{};
    const std::string line =
        fmt::format("{}{}\n", key_label,
                    sodium_bin2hex(digits.data(), digits.size(), secret.data(), secret.size()));

    const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
    std::error_code ignored;  // mkstemp will name the cause.
    std::filesystem::create_directories(folder, ignored);
    std::string draft = file.string() + ".XXXXXX";
    const Descriptor out{::mkstemp(draft.data())};  // With mode 0600.
    if (out.get() < 0) fail_key_file("create", file);

    errno = ENOSPC;  // What a short write means.
    const bool written =
        ::write(out.get(), line.data(), line.size()) == std::ssize(line) && ::fsync(out.get()) == 0;
    // Some file systems have no hard links.
    const bool placed = written && (::link(draft.c_str(), file.c_str()) == 0 || errno == EEXIST ||
                                    ::rename(draft.c_str(), file.c_str()) == 0);
    const int cause = errno;
    ::unlink(draft.c_str());
    errno = cause;
    if (!placed) fail_key_file("write", file);
    ::fsync(Descriptor{::open(folder.c_str(), O_RDONLY | O_CLOEXEC)}.get());
}

}  // namespace

KeyPair load_or_create_key(const std::filesystem::path& file) {
    if (::access(file.c_str(), F_OK) != 0 && errno == ENOENT) create_key(file);
    return read_key(file);
}

}  // namespace tickline
