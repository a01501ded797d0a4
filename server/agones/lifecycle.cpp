#include "server/agones/lifecycle.hpp"

namespace tickline::agones {
namespace {

bool is_final(const GameServer& view) {
    return view.state == "Shutdown" || view.state == "Unhealthy" || view.state == "Error";
}

bool is_in_pool(const GameServer& view) {
    return view.state == "Ready" || view.state == "Reserved";
}

bool shows(const GameServer& view, const Request& change) {
    if (is_final(view)) return true;
    // An allocation that does not select on the label may follow Ready within one update.
    if (change == become_ready()) {
        return is_in_pool(view) || (view.state == "Allocated" && view.rooms > 0);
    }
    if (change == become_allocated()) return view.state == "Allocated";
    return change == set_accepting(view.accepting) || change == set_capacity(view.capacity);
}

}  // namespace

void Lifecycle::see(const GameServer& server, Time now) {
    if (view_ && server.generation < view_->generation) return;
    view_ = server;
    seen_at_ = now;
    ask_at_ = now + quiet_period;
    room_counter_.see(server, now);
    if (change_ && shows(server, *change_)) change_.reset();
}

void Lifecycle::see_answer(const GameServer& server, Time asked, Time now) {
    // The watch may have overtaken it, and a change of labels leaves the generation as it is.
    if (seen_at_ < asked) see(server, now);
}

std::vector<Request> Lifecycle::advance(const LocalState& local, Time now) {
    std::vector<Request> requests;
    if (local.ticking && now >= ping_at_) {
        requests.push_back(ping());
        ping_at_ = now + ping_period;
    }
    if (!view_ || is_final(*view_)) return requests;
    // Only a fresh view shows that a release was lost, or that the watch has died in silence.
    if (now >= ask_at_) {
        requests.push_back(describe());
        ask_at_ = now + quiet_period;
    }
    if (const std::int64_t count = room_counter_.settle(local.rooms, now)) {
        requests.push_back(count_rooms(-count));
    }
    if (const std::int64_t count = local.clustered ? room_counter_.claim(now) : 0) {
        requests.push_back(count_rooms(count));
    }
    if (!change_) {
        change_ = next_change(*view_, local);
        repeat_at_ = now;
    }
    if (change_ && now >= repeat_at_) {
        requests.push_back(*change_);
        repeat_at_ = now + repeat_period;
    }
    return requests;
}

void Lifecycle::failed(const Request& request, Time now) {
    if (changes_count(request)) room_counter_.change_failed(now);
}

bool Lifecycle::should_drain() const {
    return view_ && view_->outdated && !view_->accepting && !change_ &&
           !room_counter_.expects_rooms();
}

std::optional<Request> Lifecycle::next_change(const GameServer& view, const LocalState& local) {
    const bool allocated = view.state == "Allocated";
    const bool in_use = local.rooms > 0 || view.rooms > 0;
    // A recovered or moved room came with no allocation, and only Allocated is safe from
    // scale-down.
    if (local.rooms > 0 && is_in_pool(view)) return become_allocated();

    const bool retiring = local.draining || view.outdated;
    const bool accepting = !retiring && (is_in_pool(view) || (allocated && in_use));
    if (!retiring && full_capacity_) {
        if (view.capacity != full_capacity_) return set_capacity(*full_capacity_);
        full_capacity_.reset();
    }
    if (accepting != view.accepting) return set_accepting(accepting);
    if (local.draining && local.rooms == 0) return shut_down();
    if (retiring && view.rooms && view.capacity > view.rooms) {
        full_capacity_ = full_capacity_.value_or(view.capacity);
        return set_capacity(*view.rooms);
    }
    if (!retiring && !accepting && local.ticking) return become_ready();
    return std::nullopt;
}

}  // namespace tickline::agones
