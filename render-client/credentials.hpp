#pragma once

#include "client/client.hpp"
#include "render-client/known_servers.hpp"
#include "render-client/ticket_file.hpp"

namespace tickline::render {

// What the window remembers of a server from one run to the next: its key, as ssh does, and the
// ticket to a seat there. What cannot be written is a warning.
class Credentials {
public:
    // `given` is as the player asked. An empty `folder` remembers nothing. Throws
    // std::runtime_error if the known servers cannot be read.
    Credentials(const ClientOptions& given, const std::filesystem::path& folder);

    [[nodiscard]] const ClientOptions& options() const { return options_; }  // To connect with.
    void follow(const Client& client);                                       // After each poll.

    // Whether the client has closed because the server's key is not the remembered one.
    [[nodiscard]] bool key_has_changed(const Client& client) const;
    // For such a client. Throws with what to do if there is a secret to send. Otherwise it warns,
    // and options() then hold neither a key nor a ticket.
    void go_on_without_secrets(const Client& client);

private:
    void store(const Client& client, const Fingerprint& key);

    ClientOptions options_;
    std::optional<KnownServers> known_;
    std::optional<Fingerprint> remembered_;
    bool pinned_by_memory_ = false;
    std::optional<TicketFile> ticket_file_;
    std::vector<std::uint8_t> stored_ticket_;
};

}  // namespace tickline::render
