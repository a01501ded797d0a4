#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <vector>

#include "server/journal/disk.hpp"
#include "server/rooms/bans.hpp"

namespace tickline {

struct Ban {
    std::string subject;  // Exactly one of these two is given.
    std::string address;
    std::chrono::sys_seconds until;
    std::string reason;
};

// The operator's bans, kept in the data folder. Any thread may use it.
class BanList {
public:
    static constexpr const char* path = "bans.json";
    static constexpr std::size_t max_bans = 10'000;
    using Enforce = std::function<void(const std::shared_ptr<const Bans>&)>;

    // Throws a message for the user if the file cannot be read: to go on would lift every ban.
    BanList(Disk& disk, Enforce enforce);

    // These two return once the change is on the disk, or throw and change nothing. An address that
    // is none is a std::invalid_argument. A second ban of the same replaces the first.
    Ban add(Ban ban);
    bool lift(Ban ban);
    [[nodiscard]] std::vector<Ban> in_force() const;

private:
    void replace(std::vector<Ban> bans);
    void enforce() const;

    Disk& disk_;
    Enforce enforce_;
    mutable std::mutex mutex_;
    std::vector<Ban> bans_;
};

}  // namespace tickline
