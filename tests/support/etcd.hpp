#pragma once

// A real etcd on loopback.

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline::test {

// The gateway cannot listen on port 0, so each test process has loopback addresses of its own.
inline std::string own_host(int which = 0) {
    const int pid = getpid();
    return "127." + std::to_string(64 * (which + 1) + (pid >> 16)) + '.' +
           std::to_string((pid >> 8) & 255) + '.' + std::to_string(pid & 255);
}

inline std::string own_url(const std::string& scheme = "http", int which = 0) {
    return scheme + "://" + own_host(which) + ":23790";
}

class Etcd {
public:
    explicit Etcd(const std::string& urls = own_url(), std::vector<std::string> flags = {}) {
        flags.insert(flags.begin(),
                     {"etcd", "--data-dir", data_ / "etcd", "--unsafe-no-fsync", "--bcrypt-cost=4",
                      "--heartbeat-interval=10", "--election-timeout=100", "--listen-client-urls",
                      urls, "--advertise-client-urls", urls, "--listen-peer-urls",
                      "http://" + own_host() + ":23800"});
        process_.emplace(flags, std::vector<std::string>{"http_proxy"});
        process_->await("ready to serve client requests");
    }

    void freeze() {
        process_->signal(SIGSTOP);
        REQUIRE(waitpid(process_->pid(), nullptr, WUNTRACED) == process_->pid());
    }

private:
    TempDir data_;
    std::optional<Process> process_;
};

}  // namespace tickline::test
