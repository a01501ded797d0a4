#include "render-client/ticket_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium.h>

#include <boost/interprocess/sync/file_lock.hpp>
#include <fstream>
#include <map>

#include "base/paths/admin_access.hpp"

namespace tickline::render {

struct TicketFile::Lock {
    boost::interprocess::file_lock held;
};

// A file holds one word: LABEL:FINGERPRINT:TICKET.
TicketFile::TicketFile(const std::filesystem::path& folder, const std::string& join)
    : label_(fmt::format("{:016x}:", hash_bytes({reinterpret_cast<const std::uint8_t*>(join.data()),
                                                 join.size()}))) {
    std::filesystem::create_directories(folder);
    // First one of this join, then an unused one, then the oldest.
    std::multimap<std::pair<int, std::filesystem::file_time_type>, std::filesystem::path> by_merit;
    for (int number = 0; number < max_files; ++number) {
        const std::filesystem::path file = folder / std::to_string(number);
        const std::string word = read_word(file).value_or("");
        const int foreign = word.empty() ? 1 : 2;
        std::error_code absent;
        by_merit.emplace(std::pair{word.starts_with(label_) ? 0 : foreign,
                                   std::filesystem::last_write_time(file, absent)},
                         file);
    }
    for (const auto& [merit, file] : by_merit) {
        const std::filesystem::path lock_file = std::filesystem::path{file} += ".lock";
        std::ofstream{lock_file, std::ios::app}.close();
        lock_ = std::make_unique<Lock>(
            Lock{boost::interprocess::file_lock{lock_file.string().c_str()}});
        file_ = file;
        if (lock_->held.try_lock()) return;
    }
    throw std::runtime_error(fmt::format("{} other windows are open", max_files));
}

TicketFile::~TicketFile() = default;

std::vector<std::uint8_t> TicketFile::read(const Fingerprint& key) const {
    const std::string start = label_ + to_string(key) + ':';
    const std::string word = read_word(file_).value_or("");
    if (!word.starts_with(start)) return {};
    std::vector<std::uint8_t> ticket(word.size());
    std::size_t size = 0;
    const int failed = sodium_hex2bin(ticket.data(), ticket.size(), word.data() + start.size(),
                                      word.size() - start.size(), nullptr, &size, nullptr);
    ticket.resize(failed == 0 ? size : 0);
    return ticket;
}

void TicketFile::write(const Fingerprint& key, Bytes ticket) const {
    if (ticket.empty()) {
        std::filesystem::remove(file_);
    } else {
        write_private(file_,
                      fmt::format("{}{}:{:02x}", label_, to_string(key), fmt::join(ticket, "")));
    }
}

}  // namespace tickline::render
