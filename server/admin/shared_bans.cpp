#include "server/admin/shared_bans.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "server/journal/feed.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {
namespace {

constexpr const char* bans_head_key = "bans";
constexpr const char* bans_prefix = "bans/";
constexpr std::size_t max_ban_changes = 100;  // etcd takes 128 in a transaction.
constexpr int max_ban_attempts = 16;

std::string ban_key(const Ban& ban) {
    return bans_prefix +
           (ban.subject.empty() ? "address/" + ban.address : "subject/" + ban.subject) + '.';
}

RegistryRequest::Entry ban_entry(const Ban& ban) {
    return {ban_key(ban), stored_form(ban).dump()};
}

std::string random_word() {
    Entropy entropy = Entropy::from_system();
    return id_text(draw<std::uint64_t>(entropy));
}

std::optional<std::string> head_in(const RegistryReply& reply) {
    const auto head = reply.found.find(bans_head_key);
    return head == reply.found.end() ? std::nullopt : std::optional{head->second};
}

}  // namespace

void SharedBans::refresh() {
    const std::scoped_lock lock{mutex_};
    catch_up();
}

Ban SharedBans::add(Ban ban) {
    ban = checked(std::move(ban));
    const std::scoped_lock lock{mutex_};
    catch_up();
    change([&] {
        if (bans_.size() >= BanList::max_bans && !bans_.contains(ban_key(ban)) &&
            std::ranges::none_of(bans_, [](const auto& other) { return other.second.ended(); })) {
            throw std::runtime_error(fmt::format("There are {} bans already.", BanList::max_bans));
        }
        return Changes{ban_entry(ban)};
    });
    store();
    return ban;
}

bool SharedBans::lift(Ban ban) {
    const std::string key = ban_key(checked(std::move(ban)));
    const std::scoped_lock lock{mutex_};
    catch_up();
    bool found = false;
    change([&] {
        if (!bans_.contains(key) || bans_.at(key).ended()) return Changes{};
        found = true;
        return Changes{{key, std::nullopt}};
    });
    store();
    return found;
}

void SharedBans::catch_up() {
    if (stored_ && head_in(call({.read = {bans_head_key}})) == head_) return;
    take(call({.read = {bans_head_key, bans_prefix}}));
    contribute();
    store();
}

void SharedBans::contribute() {
    BanList::Contents own = copy_.contents();
    if (!head_) list_name_ = own.list_name.empty() ? random_word() : own.list_name;
    if (!head_ || own.list_name != list_name_) {
        // Noted first, so that a contribution that is cut short is taken up again.
        for (Ban& ban : own.bans) ban.shared = false;
        copy_.assume(own);
    }
    std::erase_if(own.bans, [](const Ban& ban) { return ban.shared || ban.ended(); });
    for (bool more = true; more;) {
        change([&] {
            Changes changes;
            for (const Ban& ban : own.bans) {
                const auto known = bans_.find(ban_key(ban));
                if (known == bans_.end() ? bans_.size() + changes.size() < BanList::max_bans
                                         : known->second.until < ban.until) {
                    changes.push_back(ban_entry(ban));
                }
                if (changes.size() == max_ban_changes) break;
            }
            more = !changes.empty();
            return changes;
        });
    }
    const auto left_out = std::ranges::count_if(
        own.bans, [&](const Ban& ban) { return !bans_.contains(ban_key(ban)); });
    if (left_out > 0)
        spdlog::warn("bans: the cluster's list is full, and lacks {} of ours", left_out);
}

// `decide` looks at the bans, and is asked again whenever another member got in first.
void SharedBans::change(const std::function<Changes()>& decide) {
    for (int attempt = 0; attempt < max_ban_attempts; ++attempt) {
        Changes changes = decide();
        if (changes.empty() && head_) return;
        for (const auto& [key, ban] : bans_) {
            if (changes.size() < max_ban_changes && ban.ended() &&
                std::ranges::count(changes, key, &RegistryRequest::Entry::key) == 0) {
                changes.push_back({key, std::nullopt});
            }
        }
        const std::string head = list_name_ + ' ' + random_word();
        changes.push_back({bans_head_key, head});
        const RegistryReply reply = call({.expect = {{bans_head_key, head_}},
                                          .change = std::move(changes),
                                          .read = {bans_head_key, bans_prefix}});
        take(reply);
        if (head_ == head) return;
        if (!head_) throw std::runtime_error("etcd has just lost the bans. Try again.");
    }
    throw std::runtime_error("Other members keep changing the bans. Try again.");
}

RegistryReply SharedBans::call(RegistryRequest request) {
    RegistryReply reply = cluster_.call(std::move(request));
    if (!reply.error.empty()) {
        throw std::runtime_error("Bans are kept in etcd, which does not answer: " + reply.error);
    }
    return reply;
}

void SharedBans::take(const RegistryReply& reply) {
    stored_ = false;
    head_ = head_in(reply);
    if (head_) list_name_ = head_->substr(0, head_->find(' '));
    bans_.clear();
    for (const auto& [key, text] : reply.found) {
        if (key == bans_head_key) continue;
        try {
            Ban ban = checked(stored_ban(nlohmann::ordered_json::parse(text)));
            ban.shared = true;
            bans_.emplace(key, std::move(ban));
        } catch (const std::exception&) {
            spdlog::warn("bans: {:?} in etcd is no ban", key);
        }
    }
}

void SharedBans::store() {
    BanList::Contents contents{list_name_};
    for (const auto& [key, ban] : bans_) contents.bans.push_back(ban);
    copy_.assume(std::move(contents));
    stored_ = true;
}

}  // namespace tickline
