// A client among the members of a cluster, each of which answers a join as the test says.

#include "client/reconnector.hpp"

#include <deque>

#include "protocol/channel/acceptor.hpp"
#include "tests/support/catch.hpp"

namespace tickline {
namespace {

using namespace std::chrono_literals;

class Member final : LinkHandler, DatagramSink {
public:
    using Answer = std::function<void(Link&)>;

    Member(std::string address, std::uint8_t key_seed) : address_(std::move(address)) {
        start(key_seed);
    }
    void start(std::uint8_t key_seed) {
        key_ = KeyPair::from_secret({0, key_seed});
        acceptor.emplace(AcceptorOptions{.key = key_}, Entropy::from_seed(key_seed),
                         static_cast<LinkHandler&>(*this), static_cast<DatagramSink&>(*this));
    }
    void die() { acceptor.reset(); }

    [[nodiscard]] wire::RedirectT redirect() const {
        wire::RedirectT made;
        made.address = address_;
        made.key.assign(key_.public_key.begin(), key_.public_key.end());
        return made;
    }
    // Also for the join that it holds.
    void answer_with(Answer answer) {
        answer_ = std::move(answer);
        if (std::exchange(holding_, false) && link != nullptr) answer_(*link);
    }

    std::optional<Acceptor> acceptor;
    std::vector<std::vector<std::uint8_t>> sent;
    Link* link = nullptr;
    int joins = 0;

private:
    DatagramBuffer buffer() override { return buffer_; }
    void commit(std::size_t size, const Route& /*route*/) override {
        sent.emplace_back(buffer_.data(), buffer_.data() + size);
    }
    void on_open(Link& opened, Bytes /*join*/, Time /*now*/) override {
        link = &opened;
        ++joins;
        holding_ = !answer_;
        if (answer_) answer_(opened);
    }
    void on_reliable(Link& /*link*/, Bytes /*message*/, Time /*now*/) override {}
    void on_unreliable(Link& /*link*/, Bytes /*message*/, Time /*now*/) override {}
    void on_lost(Link& lost, Time /*now*/) override {
        if (link == &lost) link = nullptr;
    }

    std::string address_;
    KeyPair key_;
    Answer answer_;
    bool holding_ = false;
    std::array<std::uint8_t, max_datagram_bytes> buffer_{};
};

Member::Answer welcoming(std::uint64_t term, const Member* standby = nullptr) {
    return [=](Link& link) {
        wire::WelcomeT welcome;
        welcome.ticket = {1, 2, 3};
        welcome.term = term;
        link.send_reliable(encode_message(welcome));
        wire::StandbyT message;
        if (standby != nullptr)
            message.redirect = std::make_unique<wire::RedirectT>(standby->redirect());
        link.send_reliable(encode_message(message));
    };
}

Member::Answer closing(wire::CloseReason reason, const wire::RedirectT& redirect = {}) {
    return [=](Link& link) {
        wire::CloseT close;
        close.reason = reason;
        close.redirect = std::make_unique<wire::RedirectT>(redirect);
        link.send_reliable(encode_message(close));
        link.close();
    };
}

Member::Answer sending_to(const Member& holder) {
    return closing(wire::CloseReason::moved, holder.redirect());
}

// The client starts at the door. A round trip takes 100 ms.
class ThreeMembers : ClientNetwork {
public:
    ThreeMembers() {
        door.answer_with(sending_to(holder));
        holder.answer_with(welcoming(5, &standby));
    }
    virtual ~ThreeMembers() = default;

    void run_for(Duration length) {
        for (const Time end = now_ + length; now_ < end;) step();
    }
    void join() {
        run_for(1s);
        REQUIRE(plays_at(holder));
    }
    [[nodiscard]] bool plays_at(const Member& member) const {
        return client.state() == ClientState::joined && aimed_ == &member;
    }

    Member door{"door:1", 1};
    Member holder{"holder:1", 2};
    Member standby{"standby:1", 3};
    bool cut = false;
    ClientStats stats;
    Reconnector client{{.server = "door:1", .entropy = Entropy::from_seed(9)}, *this, stats};

private:
    struct InFlight {
        Time due;
        Member* member;
        bool to_member;
        std::vector<std::uint8_t> bytes;
    };

    void step() {
        now_ += 5ms;
        for (; !flying_.empty() && flying_.front().due <= now_; flying_.pop_front()) {
            if (!cut) deliver(flying_.front());
        }
        if (now_ >= client.deadline()) client.advance(now_);
        for (Member* member : {&door, &holder, &standby}) {
            if (member->acceptor) member->acceptor->advance(now_);
            for (auto& bytes : std::exchange(member->sent, {})) {
                flying_.push_back({now_ + 50ms, member, false, std::move(bytes)});
            }
        }
    }
    void deliver(const InFlight& datagram) {
        if (datagram.to_member && datagram.member->acceptor) {
            datagram.member->acceptor->receive({datagram.bytes, {}}, now_);
        } else if (!datagram.to_member && datagram.member == aimed_) {
            client.receive(datagram.bytes, now_);
            while (client.next_message(now_)) continue;
            client.advance(now_);
        }
    }
    std::string aim(const std::string& server) override {
        for (Member* member : {&door, &holder, &standby}) {
            if (member->redirect().address == server) aimed_ = member;
        }
        return {};
    }
    void send(Bytes datagram, Time now) override {
        flying_.push_back({now + 50ms, aimed_, true, {datagram.begin(), datagram.end()}});
    }

    Time now_;
    Member* aimed_ = nullptr;
    std::deque<InFlight> flying_;
};

}  // namespace

TEST_CASE_METHOD(ThreeMembers, "a client plays at the standby within 4 s of its holder's death") {
    const Duration takeover = GENERATE(range(2000, 2601, 100)) * 1ms;
    CAPTURE(takeover.count());
    join();
    SECTION("the standby holds its join") {}
    SECTION("the standby sends it to the dead holder") {
        standby.answer_with(sending_to(holder));
    }
    SECTION("the standby puts it off") {
        standby.answer_with(closing(wire::CloseReason::restarting));
    }
    holder.die();
    run_for(takeover);
    CHECK(client.state() == ClientState::reconnecting);
    standby.answer_with(welcoming(6));
    run_for(3800ms - takeover);
    CHECK(plays_at(standby));
    CHECK(stats.resumes == 1);
}

TEST_CASE_METHOD(ThreeMembers, "a hiccup of the client's link troubles no other member") {
    join();
    cut = true;
    run_for(800ms);
    cut = false;
    run_for(1s);
    CHECK(plays_at(holder));
    CHECK(standby.acceptor->stats().datagrams_received.get() == 0);
}

TEST_CASE_METHOD(ThreeMembers, "after a long outage a client finds its holder again") {
    const Duration outage = GENERATE(range(1, 12)) * 1300ms;
    standby.answer_with(sending_to(holder));
    join();
    cut = true;
    run_for(outage);
    cut = false;
    run_for(1s);
    CHECK(plays_at(holder));
}

TEST_CASE_METHOD(ThreeMembers, "a holder that restarts sends its clients to the standby at once") {
    join();
    standby.answer_with(welcoming(6));
    closing(wire::CloseReason::restarting)(*holder.link);
    run_for(400ms);
    CHECK(plays_at(standby));
}

TEST_CASE_METHOD(ThreeMembers, "redirects to a dead holder never wear a client out") {
    if (GENERATE(true, false)) join();
    standby.answer_with(sending_to(holder));
    holder.die();
    run_for(2min);
    CHECK(door.joins + standby.joins > 30);
    door.answer_with(sending_to(standby));
    standby.answer_with(welcoming(6));
    run_for(4s);
    CHECK(plays_at(standby));
}

TEST_CASE_METHOD(ThreeMembers, "the first address is the last resort") {
    join();
    holder.die();
    SECTION("the standby is dead") {
        standby.die();
    }
    SECTION("the standby is stopping") {
        standby.answer_with(closing(wire::CloseReason::shutting_down));
    }
    door.answer_with(welcoming(6));
    run_for(8s);
    CHECK(plays_at(door));
}

TEST_CASE_METHOD(ThreeMembers, "a welcome of an older term is a failed attempt") {
    join();
    standby.answer_with(welcoming(6, &holder));
    closing(wire::CloseReason::restarting)(*holder.link);
    run_for(1s);
    REQUIRE(plays_at(standby));

    standby.die();
    run_for(10s);
    CHECK(holder.joins > 1);
    CHECK(stats.resumes == 1);
    holder.answer_with(welcoming(7));
    run_for(4s);
    CHECK(plays_at(holder));
}

TEST_CASE_METHOD(ThreeMembers, "a wrong key is final only when every member shows one") {
    join();
    holder.start(12);
    SECTION("one is left") {
        standby.answer_with(sending_to(door));
        door.answer_with(welcoming(6));
        run_for(4s);
        CHECK(plays_at(door));
    }
    SECTION("none is left") {
        door.start(11);
        standby.start(13);
        run_for(6s);
        CHECK(client.state() == ClientState::closed);
        CHECK_THAT(client.reason(), ContainsSubstring("fingerprint"));
    }
    CHECK(holder.joins == 1);
}

TEST_CASE_METHOD(ThreeMembers, "outside a cluster a client waits for its own server") {
    holder.answer_with(welcoming(0));
    join();
    holder.die();
    run_for(20s);
    CHECK(door.joins == 1);
    holder.start(2);
    run_for(1s);
    CHECK(plays_at(holder));
}

}  // namespace tickline
