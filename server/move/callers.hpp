#pragma once

#include "server/move/environment.hpp"

namespace tickline {

// The links that other servers have opened to this one.
class Callers {
public:
    static constexpr std::chrono::seconds stranger_time{3};  // To prove the secret.
    static constexpr std::chrono::seconds idle_time{30};

    // All three outlive it.
    Callers(MoveEnvironment& environment, const MoveCredentials& credentials, Entropy& entropy,
            std::size_t max_links)
        : environment_(environment),
          credentials_(credentials),
          entropy_(entropy),
          max_links_(max_links) {}

    void accept(StreamId stream, Time now);
    void forget(StreamId stream) { callers_.erase(stream); }
    Time advance(Time now);
    [[nodiscard]] bool contains(StreamId stream) const { return callers_.contains(stream); }

    // Both ignore a stream that is none of these. A MoveStream::Fault from `handle` ends the link.
    template <class Message>
    void receive(StreamId stream, Bytes bytes, Time now, auto handle) {
        const auto found = callers_.find(stream);
        if (found == callers_.end()) return;
        Caller& caller = found->second;
        caller.link.receive(bytes);
        try {
            while (const auto message = next_on<Message>(environment_, stream, caller.link)) {
                caller.deadline = now + idle_time;
                handle(*message);
            }
        } catch (const MoveStream::Fault& fault) {
            send_away(stream, fault, now);
        }
    }
    void answer(StreamId stream, const auto& message) {
        const auto caller = callers_.find(stream);
        if (caller != callers_.end()) send_on(environment_, stream, caller->second.link, message);
    }

private:
    struct Caller {
        MoveStream link;
        Time deadline;
    };

    void send_away(StreamId stream, const MoveStream::Fault& fault, Time now);
    void hang_up(StreamId stream);

    MoveEnvironment& environment_;
    const MoveCredentials& credentials_;
    Entropy& entropy_;
    std::size_t max_links_;
    std::map<StreamId, Caller> callers_;
    Time next_warning_ = Time::min();
};

}  // namespace tickline
