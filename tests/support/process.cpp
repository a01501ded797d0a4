#include "tests/support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>
#include <thread>

namespace tickline::test {
namespace {

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> changed_environment(const std::vector<std::string>& changes) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
    for (const std::string& change : changes) {
        const std::string prefix = change.substr(0, change.find('=')) + "=";
        std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
        if (change.starts_with(prefix)) entries.push_back(change);
    }
    return entries;
}

std::vector<std::string> serve_arguments(const std::filesystem::path& data,
                                         std::vector<std::string> flags) {
    for (const char* listener : {"--listen", "--http"}) {
        if (std::ranges::count(flags, listener) == 0) {
            flags.insert(flags.end(), {listener, "127.0.0.1:0"});
        }
    }
    flags.insert(flags.begin(), {program("tickline"), "serve", "--data", data.string()});
    return flags;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds{20});
    }
    return true;
}

std::string program(std::string_view name) {
    return binary_dir() / "bin" / name;
}

Process::Process(std::vector<std::string> arguments, const std::vector<std::string>& environment) {
    std::vector<std::string> variables = changed_environment(environment);
    const std::vector<char*> argv = c_strings(arguments);
    const std::vector<char*> envp = c_strings(variables);
    const int in = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int out = open((output_ / "out").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    const int err = open((output_ / "err").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    pid_ = fork();
    if (pid_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(in, STDIN_FILENO);
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        execvpe(argv[0], argv.data(), envp.data());
        _exit(127);
    }
    for (const int descriptor : {in, out, err}) close(descriptor);
    if (pid_ < 0) throw std::runtime_error("cannot start " + arguments[0]);
}

Process::~Process() {
    if (status_) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
}

std::string Process::out() const {
    return read_file(output_ / "out");
}

std::string Process::err() const {
    return read_file(output_ / "err");
}

void Process::signal(int number) {
    if (running()) kill(pid_, number);
}

bool Process::running() {
    if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return !status_;
}

int Process::wait() {
    if (!eventually([&] { return !running(); })) {
        throw std::runtime_error("the program did not end:\n" + out() + err());
    }
    return status_.value_or(0);
}

std::string Process::await(std::string_view text) {
    std::optional<std::string> rest;
    eventually([&] {
        const bool ended = !running();
        for (const std::string& output : {out(), err()}) {
            const std::size_t start = output.find(text);
            const std::size_t end = output.find('\n', start);
            if (end == std::string::npos) continue;
            rest = output.substr(start + text.size(), end - start - text.size());
        }
        return rest || ended;
    });
    if (!rest) throw std::runtime_error("no \"" + std::string(text) + "\" in:\n" + out() + err());
    return *rest;
}

ServerProcess::ServerProcess(const std::filesystem::path& data, std::vector<std::string> flags,
                             const std::vector<std::string>& environment)
    : Process(serve_arguments(data, std::move(flags)), environment),
      address_(announced("Listening on UDP:")) {}

std::string ServerProcess::announced(std::string_view label) {
    std::string word;
    std::istringstream{await(label)} >> word;
    return word;
}

}  // namespace tickline::test
