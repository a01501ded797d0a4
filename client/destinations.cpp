#include "client/destinations.hpp"

#include <algorithm>

namespace tickline {

bool Destinations::has_choice() const {
    return std::ranges::any_of(members_, [&](const Destination& each) { return is_other(each); });
}

bool Destinations::all_strangers() const {
    return holder_.stranger && std::ranges::all_of(members_, [&](const Destination& each) {
               return each.stranger || !is_other(each);
           });
}

// The first that was remembered stays last, and is never given up.
void Destinations::remember(Destination member) {
    const auto known = std::ranges::find(members_, member.server, &Destination::server);
    if (known != members_.end() && known + 1 == members_.end()) {
        *known = member;
    } else if (known != members_.end()) {
        members_.erase(known);
    }
    if (members_.size() == max_members) members_.erase(members_.end() - 2);
    members_.insert(members_.begin(), std::move(member));
    turn_ = 0;
    answers_ = 0;
}

void Destinations::follow(Destination holder, bool may_return) {
    tried().silences = 0;
    tried().stranger = false;
    if (!at_holder_) {
        ++answers_;
    } else if (may_return) {
        remember(holder_);
    }
    if (holder.server == holder_.server) holder.silences = holder_.silences;
    holder_ = std::move(holder);
    at_holder_ = true;
}

void Destinations::arrive(bool in_cluster) {
    if (!at_holder_) holder_ = members_[turn_];
    holder_.silences = 0;
    holder_.stranger = false;
    at_holder_ = true;
    if (!in_cluster) members_.clear();
    if (in_cluster && members_.empty()) members_.push_back(holder_);
    turn_ = 0;
    answers_ = 0;
}

void Destinations::note_standby(Destination standby) {
    if (members_.empty()) members_.push_back(holder_);
    remember(std::move(standby));
}

void Destinations::pass_turn(Failure failure) {
    Destination& failed = tried();
    failed.silences = failure == Failure::silent ? failed.silences + 1 : 0;
    failed.stranger = failure == Failure::stranger;
    if (!has_choice()) return;
    if (!at_holder_) {
        answers_ = failure == Failure::put_off ? answers_ + 1 : max_answers;
        at_holder_ = true;
        return;
    }
    while (answers_ >= max_answers || !is_other(members_[turn_])) {
        turn_ = (turn_ + 1) % members_.size();
        answers_ = 0;
    }
    at_holder_ = false;
}

}  // namespace tickline
