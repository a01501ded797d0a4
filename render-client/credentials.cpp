#include "render-client/credentials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tickline::render {

Credentials::Credentials(const ClientOptions& given, const std::filesystem::path& folder)
    : options_(given) {
    if (folder.empty()) return;
    const std::string server = canonical_server(given.server);
    remembered_ = known_.emplace(folder / "known_servers").find(server);
    pinned_by_memory_ = !given.pin && remembered_;
    if (pinned_by_memory_) options_.pin = remembered_;
    if (given.spectate) return;
    try {
        // A ticket needs no password, so one to an open room must not answer a join that gives one.
        const TicketFile& file = ticket_file_.emplace(
            folder / "tickets", fmt::format("{}\n{}\n{}\n{}\n{}", server, given.room, given.name,
                                            given.token, given.password.empty()));
        if (options_.pin) options_.ticket = stored_ticket_ = file.read(*options_.pin);
    } catch (const std::exception& error) {
        fmt::print(stderr, "warning: the seat will not outlast this window: {}\n", error.what());
    }
}

void Credentials::follow(const Client& client) {
    const std::optional<Fingerprint>& key = client.server_key();
    if (!key || (options_.pin && key != options_.pin)) return;
    try {
        store(client, *key);
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "warning: cannot remember this server: {}\n", error.what());
    }
}

void Credentials::store(const Client& client, const Fingerprint& key) {
    if (known_ && std::exchange(remembered_, key) != key) known_->remember(options_.server, key);
    const Bytes ticket = client.ticket();
    if (!ticket_file_ || std::ranges::equal(ticket, stored_ticket_)) return;
    stored_ticket_.assign(ticket.begin(), ticket.end());
    ticket_file_->write(key, ticket);
}

bool Credentials::key_has_changed(const Client& client) const {
    return pinned_by_memory_ && client.state() == ClientState::closed && client.server_key() &&
           client.server_key() != remembered_;
}

void Credentials::go_on_without_secrets(const Client& client) {
    const std::string shown = to_string(client.server_key().value_or(Fingerprint{}));
    const std::string story = fmt::format(
        "The key of {} has changed from {} to {}. Its host may have set it up anew, or this may "
        "be an impostor.",
        canonical_server(options_.server), to_string(remembered_.value_or(Fingerprint{})), shown);
    const std::string advice = fmt::format(
        "Ask the host for the fingerprint that the server prints. If it is the new one, join once "
        "with --key {}",
        shown);
    if (!options_.password.empty() || !options_.token.empty()) {
        throw std::runtime_error(
            fmt::format("{} Your password or token was not sent. {}", story, advice));
    }
    fmt::print(stderr, "warning: {} Joining with no secret. {}\n", story, advice);
    options_.pin.reset();
    options_.ticket.clear();
    pinned_by_memory_ = false;
    known_.reset();
    ticket_file_.reset();
}

}  // namespace tickline::render
