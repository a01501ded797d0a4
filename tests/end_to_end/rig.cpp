#include "tests/end_to_end/rig.hpp"

#include "net/http_client/http_client.hpp"

namespace tickline::test {

Outcome run(Words arguments, const Words& environment) {
    Process process{std::move(arguments), environment};
    return {process.wait(), process.out(), process.err()};
}

Outcome run_tickline(Words arguments, const Words& environment) {
    arguments.insert(arguments.begin(), program("tickline"));
    return run(std::move(arguments), environment);
}

Hosted::Hosted(Words flags, const Words& environment)
    : server(data, std::move(flags), environment) {}

Client& Hosted::join(ClientOptions options) {
    options.server = server.address();
    Client& client = clients_.emplace_back(std::move(options)).client();
    play_until([&] { return client.latest_tick() >= 0 || client.state() == ClientState::closed; });
    return client;
}

bool Hosted::play_until(const std::function<bool()>& condition) {
    return eventually([&] {
        for (UdpClient& client : clients_) client.poll(std::chrono::steady_clock::now());
        return condition();
    });
}

std::string Hosted::notice_to(const Client& client) {
    play_until([&] { return client.state() != ClientState::joined; });
    return client.reason();
}

Outcome Hosted::admin(Words arguments) {
    arguments.insert(arguments.begin(), {program("tickline"), "admin"});
    Process process{std::move(arguments), {"TICKLINE_DATA=" + data.string()}};
    play_until([&] { return !process.running(); });
    return {process.wait(), process.out(), process.err()};
}

std::string Hosted::metrics() {
    return http_call({.url = server.announced("Operator HTTP:") + "/metrics", .timeout = patience})
        .body;
}

}  // namespace tickline::test
