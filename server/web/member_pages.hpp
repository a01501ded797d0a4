#pragma once

#include <deque>
#include <functional>

#include "base/time.hpp"
#include "server/http/message.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

// The origins of the pages that a cluster's members serve. A page outlives its member, so those
// that have been seen are kept.
class MemberPages {
public:
    using Lister = std::function<std::vector<Redirect>()>;
    static constexpr std::size_t max_origins = 1024;  // Past it, the oldest makes way.
    static constexpr Duration listing_interval = std::chrono::milliseconds{250};

    explicit MemberPages(Lister list) : list_(std::move(list)) {}

    bool has_sent(const HttpRequest& request, Time now);

private:
    void note(const Redirect& member);

    Lister list_;
    Time next_listing_ = Time::min();
    std::deque<std::string> origins_;  // With no host for a member on this machine.
};

}  // namespace tickline
