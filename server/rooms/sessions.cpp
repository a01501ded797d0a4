#include "server/rooms/sessions.hpp"

namespace tickline {

Session& Sessions::open(Link& link, JoinRequest request) {
    if (free_.empty()) {
        free_.push_back(static_cast<std::uint32_t>(sessions_.size()));
        sessions_.emplace_back();
    }
    link.session = free_.back();
    free_.pop_back();
    Session& session = *(sessions_[link.session] = std::make_unique<Session>());
    session.link = &link;
    session.request = std::move(request);
    return session;
}

void Sessions::close(Session& session, const CloseNotice& notice) {
    Link& link = *session.link;
    forget(session);
    close_link(link, notice,
               passes && notice.redirect ? passes->issue(notice.redirect->key) : std::nullopt);
}

void Sessions::forget(Session& session) {
    free_.push_back(session.link->session);
    sessions_[free_.back()].reset();
}

}  // namespace tickline
