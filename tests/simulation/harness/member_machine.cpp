#include "tests/simulation/harness/member_machine.hpp"

#include "server/journal/layout.hpp"
#include "server/journal/whole_file.hpp"

namespace tickline::simulation {

using namespace std::chrono_literals;

// Its rooms have to end before their journal.
MemberMachine::~MemberMachine() {
    server.crash();
}

void MemberMachine::start_process() {
    stats_ = std::make_unique<ClusterStats>();
    batches_ =
        std::make_unique<JournalIntake>(store().housekeeper.health(), [this] { post([] {}); });
    server.start(this, [this](const std::string& room, bool to_make) {
        post([=, this] { member_->locate(room, to_make, clock()); });
    });
    const MemberRecord self{server.name(), server.redirect(), match_.random().next()};
    id_ = self.id();
    const std::string cluster =
        disk().exists(cluster_file) ? read_tail(disk(), cluster_file, 256) : "";
    const auto first_term = static_cast<std::uint64_t>(match_.now().time_since_epoch() / 1s);
    member_ = std::make_unique<Member>(ClusterContext{*this,
                                                      *this,
                                                      games,
                                                      {server.key(), secret},
                                                      Entropy::from_seed(match_.random().next()),
                                                      self,
                                                      *batches_,
                                                      store().writer.intake(),
                                                      store().housekeeper.feed(),
                                                      *stats_},
                                       Reclaimer::Folder{store().recovered, cluster, first_term},
                                       clock());
    post([] {});
}

void MemberMachine::end_process() {
    member_.reset();
    batches_.reset();
    timer_due_ = never;
    terminating_ = false;
}

void MemberMachine::post(std::function<void()> work) {
    later(soon(step_delay), [this, work = std::move(work)] {
        work();
        after_call();
    });
}

void MemberMachine::after_call() {
    const Time next = server.clock.when(member_->advance(clock()));
    if (next >= timer_due_) return;
    timer_due_ = next;
    later(std::max(next, match_.now() + 1us), [this, next] {
        if (next != timer_due_) return;
        timer_due_ = never;
        after_call();
    });
}

Machine::Outcome MemberMachine::move(const std::string& room, const Machine& to) {
    auto outcome = std::make_shared<std::optional<std::string>>();
    post([=, this, target = to.server.name()] {
        const auto report = [=, this](const std::string& error, const Redirect& /*there*/) {
            *outcome = error;
            if (!error.empty()) warn("a move fails: " + error);
        };
        member_->move(room, target, report, clock());
    });
    return outcome;
}

void MemberMachine::drain() {
    later(match_.now(), [this] {
        server.host().drain(never);
        spread({}, [] {});
    });
}

void MemberMachine::undrain() {
    later(match_.now(), [this] {
        if (!terminating_) server.host().cancel_drain();
    });
}

// Goes on until each room has been tried, those too that arrive meanwhile.
void MemberMachine::spread(std::set<std::string> tried, const std::function<void()>& then) {
    std::vector<std::string> due = server.host().room_names();
    std::erase_if(due, [&](const std::string& room) { return !tried.insert(room).second; });
    if (due.empty() || !server.host().draining()) return then();
    const auto under_way = std::make_shared<std::size_t>(due.size());
    const auto report = [=, this](const std::string& /*error*/, const Redirect& /*there*/) {
        if (--*under_way == 0) post([=, this] { spread(tried, then); });
    };
    for (const std::string& room : due) {
        post([=, this] { member_->move(room, "", report, clock()); });
    }
}

void MemberMachine::terminate() {
    if (!server.running() || std::exchange(terminating_, true)) return;
    later(match_.now(), [this] {
        server.host().drain(never);
        spread({}, [this] { leave(); });
    });
}

void MemberMachine::leave() {
    server.host().stop(clock());
    server.advance(match_.now());
    const auto exit = [this] { stop(Death::sigterm); };
    post([=, this] { member_->stop([=, this] { later(soon(step_delay), exit); }, clock()); });
    later(match_.now() + Member::stop_time + 1s, exit);
}

void MemberMachine::ask_registry(RegistryRequest request, OnReply then) {
    etcd_.send(std::move(request), etcd_path,
               [this, asker = life(), then = std::move(then)](const RegistryReply& reply) {
                   if (asker == life()) post([=, this] { then(reply, clock()); });
               });
}

MemberLoad MemberMachine::load() {
    MemberLoad load{.rooms = server.occupancy().rooms, .clients = server.occupancy().clients};
    if (server.host().draining()) load.state = MemberLoad::State::draining;
    return load;
}

void MemberMachine::remember_cluster(const std::string& name) {
    replace_file(disk(), cluster_file, name, Disk::Access::create);
}

void MemberMachine::answer(const std::string& /*topic*/, std::string /*question*/, OnAnswer then) {
    post([then = std::move(then)] { then("No operator is simulated.", {}); });
}

}  // namespace tickline::simulation
