#include "server/journal/crash_handler.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <system_error>

#include "server/journal/hang_watch.hpp"
#include "tickline/expect.hpp"

namespace tickline {
namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

// Globals, because a signal handler gets no other arguments.
std::atomic<int> crash_list{-1};
std::array<struct sigaction, fatal_signals.size()> earlier_actions;
thread_local std::atomic<const RoomSpec*> suspect{nullptr};

// Lets the handler run after a stack overflow. A sanitizer's own stack is left in place.
class SignalStack {
public:
    SignalStack() {
        stack_t stack{};
        if (::sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
        memory_.resize(std::size_t{64} * 1024);
        stack = {};
        stack.ss_sp = memory_.data();
        stack.ss_size = memory_.size();
        ::sigaltstack(&stack, nullptr);
    }
    ~SignalStack() {
        stack_t stack{};
        stack.ss_flags = SS_DISABLE;
        if (!memory_.empty()) ::sigaltstack(&stack, nullptr);
    }
    SignalStack(const SignalStack&) = delete;
    SignalStack& operator=(const SignalStack&) = delete;

private:
    std::vector<char> memory_;
};

void restore_actions() {
    for (std::size_t i = 0; i < fatal_signals.size(); ++i) {
        ::sigaction(fatal_signals[i], &earlier_actions[i], nullptr);
    }
}

void on_fatal_signal(int signal, siginfo_t* info, void* /*context*/) {
    const bool sent = info->si_code <= 0;
    const RoomSpec* room = suspect.load(std::memory_order_relaxed);
    if (room != nullptr && (!sent || info->si_pid == ::getpid())) blame_room(*room);
    restore_actions();
    // Any other fault recurs on return, and so reaches the earlier action with its own details.
    if (sent || signal == SIGTRAP) ::raise(signal);
}

}  // namespace

void suspect_room(const RoomSpec* room) {
    if (crash_list.load(std::memory_order_relaxed) < 0) return;
    thread_local const SignalStack stack;
    suspect.store(room, std::memory_order_relaxed);
    HangWatch::note(room);
}

void blame_room(const RoomSpec& room) {
    [[maybe_unused]] const auto written = ::write(crash_list, &room.id, sizeof room.id);
}

CrashHandler::CrashHandler(const std::filesystem::path& list) {
    expect(crash_list < 0, "a process has one crash handler");
    std::filesystem::create_directories(list.parent_path());
    crash_list = ::open(list.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (crash_list < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot open " + list.string());
    }
    struct sigaction action{};
    action.sa_sigaction = on_fatal_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (std::size_t i = 0; i < fatal_signals.size(); ++i) {
        ::sigaction(fatal_signals[i], &action, &earlier_actions[i]);
    }
}

CrashHandler::~CrashHandler() {
    restore_actions();
    ::close(crash_list.exchange(-1));
}

}  // namespace tickline
