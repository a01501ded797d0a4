#include "server/cluster/member.hpp"

#include "base/plain_text.hpp"

namespace tickline {
namespace {

std::string refusal_of(const MemberLoad& load) {
    if (load.disk_failing) return "It cannot store matches just now.";
    if (load.full) return "It is full.";
    return takes_rooms(load) ? "" : "It is not taking new rooms.";
}

}  // namespace

Member::Member(ClusterContext context, Reclaimer::Folder folder, Time now)
    : context_(std::move(context)),
      reclaimer_(context_, membership_, peers_, holder_, std::move(folder)),
      directory_(context_, membership_, peers_, holder_, standby_, reclaimer_, *this, now),
      sweeper_(context_, membership_, peers_, now) {}

// Each part may leave work for those after it.
Time Member::advance(Time now) {
    Time next = peers_.advance(now);
    next = std::min(next, reclaimer_.advance(now));
    next = std::min(next, standby_.advance(now));
    next = std::min(next, holder_.advance(now));
    next = std::min(next, directory_.advance(now));
    next = std::min(next, sweeper_.advance(now));
    feed_sharing_.advance();
    fail_lost_questions();
    if (on_stopped_ && (holder_.at_rest() || now >= stop_deadline_)) {
        holder_.let_go();
        membership_.resign(std::exchange(on_stopped_, {}));
        stop_deadline_ = never;
    }
    return std::min({next, membership_.advance(now), stop_deadline_});
}

void Member::stop(std::function<void()> then, Time now) {
    context_.stopping = true;
    on_stopped_ = std::move(then);
    stop_deadline_ = now + stop_time;
}

MemberLoad Member::own_load(Time now) {
    MemberLoad load = context_.outside.load();
    if (load.state != MemberLoad::State::draining) load.state = MemberLoad::State::serving;
    if (!context_.ready) load.state = MemberLoad::State::starting;
    if (context_.stopping) load.state = MemberLoad::State::stopping;
    load.rooms += static_cast<std::uint32_t>(holder_.coming_rooms());
    load.disk_failing = context_.writer.failing(now);
    load.rooms_without_standby =
        static_cast<std::uint32_t>(context_.stats.rooms_without_standby.get());
    load.standing_by = static_cast<std::uint32_t>(standby_.size());
    return load;
}

std::vector<MemberInfo> Member::members(Time now) {
    const MemberRecord& self = context_.self;
    std::vector<MemberInfo> all{
        {context_.id, self.peer_address, self.redirect, true, true, own_load(now)}};
    for (const auto& [id, peer] : peers_.all()) {
        if (!peer.listed && !peer.reachable(now)) continue;
        all.push_back({id, peer.record.peer_address, peer.record.redirect, false,
                       peer.reachable(now), peer.load});
    }
    std::ranges::sort(all, {}, &MemberInfo::id);
    return all;
}

void Member::locate(const std::string& room, bool create, Time now) {
    const auto tell = [this, room, create](const Whereabouts& found) {
        context_.environment.in_room(
            room, [=](RoomService& service, Time at) { service.located(room, create, found, at); },
            ignore_outcome);
    };
    find(room, create ? Wish::create : Wish::find, tell, now);
}

void Member::move(const std::string& room, const std::string& target, Holder::Report report,
                  Time now) {
    const Peer* chosen = target.empty() ? peers_.pick_holder(nullptr, now) : nullptr;
    for (const auto& [id, peer] : peers_.all()) {
        const bool is_named = target == id || target == peer.record.peer_address ||
                              target == peer.record.redirect.address;
        if (is_named && peer.reachable(now)) chosen = &peer;
    }
    if (chosen == nullptr) {
        return report(target.empty() ? "No other member takes rooms. The room stays here."
                                     : "No other member that this one can reach is at " +
                                           printable(target) + ". `admin status` lists them.",
                      {});
    }
    if (const std::string refusal = refusal_of(chosen->load); !refusal.empty()) {
        return report("The other member refuses: " + refusal + " The room stays here.", {});
    }
    holder_.move(room, chosen->id, std::move(report), now);
}

void Member::on_request(StreamId caller, const PeerMessage& message, Time now) {
    using Kind = PeerMessage::Kind;
    switch (message.kind) {
        case Kind::updates:
            return standby_.on_updates(caller, message, now);
        case Kind::release:
            return standby_.on_release(message);
        case Kind::yield:
            return standby_.on_yield(caller, message, refusal_of(own_load(now)), now);
        case Kind::seek:
            return directory_.on_seek(caller, message, now);
        case Kind::events:
            return feed_sharing_.on_events(caller, message);
        case Kind::question:
            return on_question(caller, message);
        default:
            return;  // It may come from a later version, during an upgrade.
    }
}

void Member::on_reply(Peer& peer, const PeerMessage& message, Time now) {
    using Kind = PeerMessage::Kind;
    switch (message.kind) {
        case Kind::confirmed:
            return holder_.on_confirmed(message, now);
        case Kind::taken:
        case Kind::declined:
            return holder_.on_move_reply(peer, message, now);
        case Kind::found:
            return directory_.on_found(peer, message);
        case Kind::stored:
            return feed_sharing_.on_stored(peer, message);
        case Kind::answer:
        case Kind::failure:
            if (const auto question = questions_.extract(message.subject)) {
                const std::string text{message.body.begin(), message.body.end()};
                message.kind == Kind::answer ? question.mapped().then({}, text)
                                             : question.mapped().then(text, {});
            }
            return;
        default:
            return;
    }
}

void Member::ask(const MemberId& member, const std::string& topic, const std::string& question,
                 ClusterEnvironment::OnAnswer then) {
    const Peer* peer = peers_.find(member);
    if (peer == nullptr || !peer->greeted) return then("That member cannot be reached.", {});
    if (questions_.size() >= max_questions) return then("The cluster is busy.", {});
    questions_[++newest_question_] = {member, peer->stream, std::move(then)};
    peers_.send(member, {PeerMessage::Kind::question, newest_question_, pack(topic, question)});
}

void Member::on_question(StreamId caller, const PeerMessage& message) {
    std::string topic;
    std::string question;
    message.unpack(topic, question);
    context_.outside.answer(
        topic, std::move(question),
        [this, caller, number = message.subject](std::string error, const std::string& answer) {
            if (answer.size() > MoveStream::max_frame_bytes / 2) error = "The answer is too long.";
            const std::string& text = error.empty() ? answer : error;
            peers_.reply(caller,
                         {error.empty() ? PeerMessage::Kind::answer : PeerMessage::Kind::failure,
                          number,
                          {text.begin(), text.end()}});
        });
}

void Member::fail_lost_questions() {
    std::erase_if(questions_, [&](const auto& entry) {
        const Question& question = entry.second;
        const Peer* peer = peers_.find(question.member);
        if (peer != nullptr && peer->stream == question.stream) return false;
        question.then("The link to that member has failed.", {});
        return true;
    });
}

}  // namespace tickline
