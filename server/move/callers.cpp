#include "server/move/callers.hpp"

namespace tickline {

void Callers::accept(StreamId stream, Time now) {
    if (callers_.size() >= max_links_) {
        const auto stranger = std::ranges::find_if(
            callers_, [](const auto& caller) { return !caller.second.link.trusted(); });
        if (stranger == callers_.end()) return environment_.close(stream);
        hang_up(stranger->first);
    }
    MoveStream link{MoveStream::End::target, credentials_, entropy_};
    callers_.emplace(stream, Caller{std::move(link), now + stranger_time});
}

Time Callers::advance(Time now) {
    Time next = never;
    for (auto caller = callers_.begin(); caller != callers_.end();) {
        const auto& [stream, state] = *caller++;
        if (state.deadline <= now) {
            hang_up(stream);
        } else {
            next = std::min(next, state.deadline);
        }
    }
    return next;
}

void Callers::send_away(StreamId stream, const MoveStream::Fault& fault, Time now) {
    hang_up(stream);
    if (now < next_warning_) return;
    next_warning_ = now + std::chrono::minutes{1};
    environment_.warn(std::string{"moves: a caller "} + fault.what());
}

void Callers::hang_up(StreamId stream) {
    environment_.close(stream);
    callers_.erase(stream);
}

}  // namespace tickline
