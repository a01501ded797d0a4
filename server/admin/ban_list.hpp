#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "server/journal/disk.hpp"
#include "server/rooms/bans.hpp"

namespace tickline {

struct Ban {
    std::string subject;  // Exactly one of these two is given.
    std::string address;
    std::chrono::sys_seconds until;
    std::string reason;
    bool shared = false;  // It is a copy of a cluster's: see SharedBans.

    [[nodiscard]] bool ended() const;
};

// With its address in the one spelling. Throws std::invalid_argument unless it names just one.
Ban checked(Ban ban);
nlohmann::ordered_json stored_form(const Ban& ban);
Ban stored_ban(const nlohmann::ordered_json& form);

// The operator's bans, kept in the data folder. Any thread may use it.
class BanList {
public:
    static constexpr const char* path = "bans.json";
    static constexpr std::size_t max_bans = 10'000;
    using Enforce = std::function<void(const std::shared_ptr<const Bans>&)>;
    struct Contents {
        std::string list_name;  // Of the cluster's list that the shared ones are from.
        std::vector<Ban> bans = {};
    };

    // Throws a message for the user if the file cannot be read: to go on would lift every ban.
    BanList(Disk& disk, Enforce enforce);

    // These two return once the change is on the disk, or throw and change nothing. An address that
    // is none is a std::invalid_argument. A second ban of the same replaces the first.
    Ban add(Ban ban);
    bool lift(Ban ban);
    [[nodiscard]] std::vector<Ban> in_force() const;

    // For a copy of a cluster's bans, which has to hold even if the disk refuses it.
    [[nodiscard]] Contents contents() const;
    void assume(Contents contents);

private:
    void replace(std::vector<Ban> bans);
    void write(const std::vector<Ban>& bans);
    void enforce() const;

    Disk& disk_;
    Enforce enforce_;
    mutable std::mutex mutex_;
    std::string list_name_;
    std::vector<Ban> bans_;
};

}  // namespace tickline
