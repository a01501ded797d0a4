#include "server/serve/last_resort.hpp"

#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/signalfd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "base/cli/command.hpp"
#include "base/cli/stop_signals.hpp"
#include "server/journal/crash_handler.hpp"

namespace tickline {
namespace {

// The log's pipe may be the very thing that is blocked.
void give_up_stopping(int /*signal*/) {
    constexpr std::string_view last_words =
        "error: the stop is stuck, on the disk or in a game; the rooms come back as after a "
        "crash\n";
    if (pollfd log{STDERR_FILENO, POLLOUT, 0}; ::poll(&log, 1, 0) == 1) {
        [[maybe_unused]] const auto written =
            ::write(STDERR_FILENO, last_words.data(), last_words.size());
    }
    ::_exit(exit_failed);
}

}  // namespace

StopDeadline::StopDeadline(const StopSignals& stop_signals) {
    std::signal(SIGALRM, give_up_stopping);
    signals_ = Descriptor{::signalfd(-1, &stop_signals.set(), SFD_CLOEXEC)};
    // It only looks, and leaves the signal for StopSignals::wait.
    thread_ = std::thread{[this] {
        std::array<pollfd, 2> watched{
            {{signals_.get(), POLLIN, 0}, {started_.native_handle(), POLLIN, 0}}};
        while (::poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR) {
        }
        if (watched[0].revents != 0) begin();
    }};
}

StopDeadline::~StopDeadline() {
    if (thread_.joinable()) started();
}

void StopDeadline::started() {
    started_.ring();
    thread_.join();
    ::alarm(0);
}

void StopDeadline::begin() {
    ::alarm(static_cast<unsigned>(limit.count()));
}

Restarter::Restarter() : program_(std::filesystem::read_symlink("/proc/self/exe")) {
    std::ifstream words{"/proc/self/cmdline"};
    for (std::string word; std::getline(words, word, '\0');) arguments_.push_back(word);
}

void Restarter::after_hang_of(const RoomSpec& room) const {
    blame_room(room);
    spdlog::error("room {:?}: its step hangs, which counts as a crash; the server {}", room.name,
                  stopping_ ? "stops" : "starts again");
    std::this_thread::sleep_for(std::chrono::milliseconds{200});  // For the log's thread.
    if (!stopping_ && !StopSignals::pending()) {
        std::vector<std::string> words = arguments_;
        std::vector<char*> pointers(words.size() + 1);
        std::ranges::transform(words, pointers.begin(),
                               [](std::string& word) { return word.data(); });
        // Asio's sockets would stay open, and keep their ports.
        ::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
        ::execv(program_.c_str(), pointers.data());
    }
    ::_exit(exit_failed);
}

}  // namespace tickline
