#include "server/admin/ban_list.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "net/host_port.hpp"
#include "net/socket_address.hpp"
#include "server/journal/whole_file.hpp"

namespace tickline {
namespace {

constexpr int bans_format_version = 1;
constexpr std::uint64_t max_bans_file_bytes = 64 << 20;

std::chrono::sys_seconds wall_clock() {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

Ip source_of(const std::string& address) {
    if (in_addr v4{}; ::inet_pton(AF_INET, address.c_str(), &v4) == 1) return udp::to_ip(v4);
    if (in6_addr v6{}; ::inet_pton(AF_INET6, address.c_str(), &v6) == 1)
        return udp::to_ip(v6).source();
    throw std::invalid_argument("\"address\" has to be an IPv4 or IPv6 address, without a port.");
}

// What is left of `bans` without those that have run out or that name the same as `ban`.
std::vector<Ban> others_than(const Ban& ban, std::vector<Ban> bans) {
    std::erase_if(bans, [&, now = wall_clock()](const Ban& other) {
        return other.until <= now || (other.subject == ban.subject && other.address == ban.address);
    });
    return bans;
}

}  // namespace

bool Ban::ended() const {
    return until <= wall_clock();
}

Ban checked(Ban ban) {
    if (ban.subject.empty() == ban.address.empty()) {
        throw std::invalid_argument("Give either \"subject\" or \"address\".");
    }
    if (!ban.address.empty()) ban.address = to_string(source_of(ban.address));
    return ban;
}

nlohmann::ordered_json stored_form(const Ban& ban) {
    nlohmann::ordered_json form{{"subject", ban.subject},
                                {"address", ban.address},
                                {"until", ban.until.time_since_epoch().count()},
                                {"reason", ban.reason}};
    if (ban.shared) form["shared"] = true;
    return form;
}

Ban stored_ban(const nlohmann::ordered_json& form) {
    const std::chrono::seconds until{form.at("until").get<std::int64_t>()};
    return {form.value("subject", ""), form.value("address", ""), std::chrono::sys_seconds{until},
            form.value("reason", ""), form.value("shared", false)};
}

BanList::BanList(Disk& disk, Enforce enforce) : disk_(disk), enforce_(std::move(enforce)) {
    if (!disk_.exists(path)) return;
    try {
        const auto stored =
            nlohmann::ordered_json::parse(read_tail(disk_, path, max_bans_file_bytes));
        if (stored.at("format_version") != bans_format_version) {
            throw std::runtime_error("it was written by a newer version");
        }
        list_name_ = stored.value("list_name", "");
        for (const auto& form : stored.at("bans")) bans_.push_back(stored_ban(form));
        this->enforce();
    } catch (const std::exception& error) {
        throw std::runtime_error(fmt::format(
            "cannot read {} in the data folder: {}. Mend it, or delete it to lift every ban", path,
            error.what()));
    }
}

Ban BanList::add(Ban ban) {
    ban = checked(std::move(ban));
    const std::scoped_lock lock{mutex_};
    std::vector<Ban> bans = others_than(ban, bans_);
    if (bans.size() >= max_bans)
        throw std::runtime_error(fmt::format("There are {} bans already.", max_bans));
    bans.push_back(ban);
    replace(std::move(bans));
    return ban;
}

bool BanList::lift(Ban ban) {
    ban = checked(std::move(ban));
    const std::scoped_lock lock{mutex_};
    std::vector<Ban> bans = others_than(ban, bans_);
    const bool found = std::ranges::any_of(bans_, [&, now = wall_clock()](const Ban& other) {
        return other.until > now && other.subject == ban.subject && other.address == ban.address;
    });
    if (found) replace(std::move(bans));
    return found;
}

std::vector<Ban> BanList::in_force() const {
    const std::scoped_lock lock{mutex_};
    std::vector<Ban> bans = bans_;
    std::erase_if(bans, std::mem_fn(&Ban::ended));
    return bans;
}

BanList::Contents BanList::contents() const {
    const std::scoped_lock lock{mutex_};
    return {list_name_, bans_};
}

void BanList::assume(Contents contents) {
    const std::scoped_lock lock{mutex_};
    list_name_ = std::move(contents.list_name);
    bans_ = std::move(contents.bans);
    enforce();
    try {
        write(bans_);
    } catch (const std::runtime_error& error) {
        spdlog::warn("bans: {} is out of date: {}", path, error.what());
    }
}

void BanList::replace(std::vector<Ban> bans) {
    write(bans);
    bans_ = std::move(bans);
    enforce();
}

void BanList::write(const std::vector<Ban>& bans) {
    nlohmann::ordered_json stored{{"format_version", bans_format_version},
                                  {"bans", nlohmann::ordered_json::array()}};
    for (const Ban& ban : bans) stored["bans"].push_back(stored_form(ban));
    if (!list_name_.empty()) stored["list_name"] = list_name_;
    replace_file(disk_, path, stored.dump(1) + '\n', Disk::Access::create_secret);
}

// Rooms go by the steady clock.
void BanList::enforce() const {
    constexpr std::chrono::seconds century = std::chrono::years{100};
    const auto table = std::make_shared<Bans>();
    const Time now = std::chrono::steady_clock::now();
    const std::chrono::sys_seconds wall_now = wall_clock();
    for (const Ban& ban : bans_) {
        if (ban.until <= wall_now) continue;
        const Bans::Term term{now + std::min(ban.until - wall_now, century), ban.reason};
        if (!ban.subject.empty()) table->subjects[ban.subject] = term;
        if (!ban.address.empty()) table->sources[source_of(ban.address)] = term;
    }
    enforce_(table);
}

}  // namespace tickline
