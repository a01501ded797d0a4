#pragma once

// Real programs for end-to-end tests.

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace tickline::test {

// Generous, because it only ever runs out in a test that has already failed.
inline constexpr std::chrono::seconds patience{90};

// Polls until the condition holds. False if patience runs out.
bool eventually(const std::function<bool()>& condition);

// The path of one of our own programs, such as "tickline".
std::string program(std::string_view name);

// Starts at once, and is killed with this object or with the test.
class Process {
public:
    // `environment` holds NAME=VALUE entries to add, or a bare NAME to remove.
    explicit Process(std::vector<std::string> arguments,
                     const std::vector<std::string>& environment = {});
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    [[nodiscard]] int pid() const { return pid_; }
    [[nodiscard]] std::string out() const;  // All so far.
    [[nodiscard]] std::string err() const;
    void signal(int number);
    bool running();
    // The exit status, or 128 plus the signal. Throws if patience runs out.
    int wait();
    // Waits for `text` in either output and returns the rest of its line. Throws if it never comes.
    std::string await(std::string_view text);

private:
    TempDir output_;
    int pid_ = 0;
    std::optional<int> status_;
};

// `tickline serve` on free loopback ports, unless the flags say otherwise. Returns once it is up.
class ServerProcess : public Process {
public:
    explicit ServerProcess(const std::filesystem::path& data, std::vector<std::string> flags = {},
                           const std::vector<std::string>& environment = {});

    [[nodiscard]] const std::string& address() const { return address_; }  // HOST:PORT
    // The first word after `label` in what the server printed at start, such as "Operator HTTP:".
    std::string announced(std::string_view label);

private:
    std::string address_;
};

}  // namespace tickline::test
