#include "tests/simulation/harness/machine.hpp"

#include "recording/error.hpp"
#include "recording/summary.hpp"
#include "server/move/mover.hpp"

namespace tickline::simulation {
namespace {

constexpr std::chrono::milliseconds poll_interval{20};
constexpr Tick kill_loss_ticks = 15;  // 250 ms.
// After a gap, the writer takes up to a second to ask for a checkpoint.
constexpr std::chrono::seconds disk_convalescence{2};
constexpr std::chrono::milliseconds retransmission_time{200};

// It speaks the move protocol.
class LoneMachine final : public Machine {
public:
    using Machine::Machine;

    Outcome move(const std::string& room, const Machine& to) override {
        auto outcome = std::make_shared<std::optional<std::string>>();
        later(match_.now(), [=, this, target = to.server.name()] {
            const auto report = [=](const std::string& error, const Redirect&) {
                *outcome = error;
            };
            mover_->source.move(room, target, report, clock());
        });
        return outcome;
    }

private:
    void start_process() override {
        const Time now = clock();
        server.start(this);
        RoomService& host = server.host();
        const Recovered& recovered = store().recovered;
        for (const MovedRoom& room : recovered.moved) {
            host.hand_over(room.spec.name, room.redirect, now);
        }
        for (const RoomImage& image : recovered.rooms) host.adopt(image, now);
        for (const StagedRoom& room : recovered.staged) host.reserve(room.image.spec.name, 0);

        const MoveWelcome self{match_.random().next(), server.name(), {}};
        const Entropy entropy = Entropy::from_seed(match_.random().next());
        mover_ = std::make_unique<Mover>(
            MoveContext{*this, games, {server.key(), secret}, self, entropy}, recovered, now);
    }
    void end_process() override { mover_.reset(); }
    StreamProtocol& protocol() override { return *mover_; }
    void on_poll() override {
        mover_->advance(clock());
        server.advance(match_.now());
    }

    std::unique_ptr<Mover> mover_;
};

}  // namespace

Machine& Fleet::add(Server& server) {
    Machine& machine = *machines.emplace_back(std::make_unique<LoneMachine>(*this, server));
    machine.start();
    return machine;
}

Machine::Machine(Fleet& fleet, Server& hosting)
    : server(hosting),
      match_(fleet.match),
      fleet_(fleet),
      disk_(std::make_unique<test::FakeDisk>(match_.random().next())) {}

Machine::~Machine() {
    server.crash();
    for (const auto& [id, end] : ends_) end->peer.reset();
}

void Machine::start() {
    server.crash();
    if (life_++ != 0) shaken_until = std::max(shaken_until, match_.now());
    store_ = std::make_unique<test::SimulatedStore>(*disk_, games);
    for (const std::string& warning : store_->warnings) warn(warning);
    fleet_.backend.reread(server.name(), store_->housekeeper.feed());
    start_process();
    later(match_.now(), [this] { poll(); });
}

void Machine::stop(Death death) {
    if (!server.running()) return;
    const Time now = match_.now();
    if (death == Death::sigterm) {
        server.host().stop(clock());
        server.advance(now);
        store_->stop(clock());
        if (disk_->dead()) death = doom_;
    }
    before_stop(death);
    const bool goes_dark = death == Death::power_cut || death == Death::lost_disk;
    const Tick healthy_loss = death == Death::kill ? kill_loss_ticks : 0;
    const bool healthy = !goes_dark && now >= unhealthy_until_;
    fleet_.custody.excuse(server.name(), healthy ? healthy_loss : Custody::any_loss);

    while (!ends_.empty()) {
        if (goes_dark) ends_.begin()->second->cut = true;
        close(ends_.begin()->first);
    }
    server.crash();
    end_process();
    store_.reset();
    paused_ = false;
    put_off_.clear();
    goes_dark ? disk_->cut_power() : disk_->restart();
    if (death == Death::lost_disk) {
        disk_ = std::make_unique<test::FakeDisk>(match_.random().next());
        server.replace_key();
        fleet_.backend.forget(server.name());
    }
    match_.at(now + downtime, [this, life = ++life_] {
        if (life == life_) start();
    });
}

void Machine::doom(std::uint64_t changes, Death death) {
    if (!server.running()) return;
    disk_->die_after(changes);
    doom_ = death;
}

void Machine::pause(Duration length) {
    if (!server.running() || std::exchange(paused_, true)) return;
    server.pause();
    shaken_until = std::max(shaken_until, match_.now() + length);
    match_.at(match_.now() + length, [this, life = life_] {
        if (life == life_) wake();
    });
}

// The rooms' thread may be the first to run again, or the last.
void Machine::wake() {
    paused_ = false;
    if (match_.random().below(2) == 0) server.resume(match_.now());
    while (!put_off_.empty()) {
        const std::function<void()> step = std::move(put_off_.front());
        put_off_.pop_front();
        step();
    }
    server.resume(match_.now());
}

void Machine::hold_streams_to(Machine& other, Duration length) {
    const Time end = match_.now() + length;
    for (Time* until : {&held_until_[&other], &shaken_until, &other.shaken_until}) {
        *until = std::max(*until, end);
    }
}

void Machine::fill_disk(std::uint64_t free_bytes, Duration length) {
    disk_->capacity = disk_->used() + free_bytes;
    full_until_ = match_.now() + length;
    unhealthy_until_ = std::max(unhealthy_until_, full_until_ + disk_convalescence);
}

void Machine::stall_disk(Duration length) {
    stalled_until_ = match_.now() + length;
    unhealthy_until_ = std::max(unhealthy_until_, stalled_until_ + disk_convalescence);
}

void Machine::heal() {
    disk_->restart();
    full_until_ = std::min(full_until_, match_.now());
    stalled_until_ = {};
    streams = {};
    if (!server.running()) start();
}

bool Machine::disk_was_full_since(Time time) const {
    return time < full_until_ || (time < unhealthy_until_ && match_.now() < unhealthy_until_);
}

bool Machine::has(std::string_view room) const {
    return server.running() && server.host().room(room) != nullptr;
}

void Machine::verify_recordings() {
    for (const std::string& path : disk_->paths(".tlr")) {
        try {
            verify_recording(*disk_->open(path, Disk::Access::read), games);
        } catch (const RecordingError& error) {
            if (error.kind() == RecordingError::Kind::empty) continue;  // Torn as it was made.
            throw Violation(path + " on " + server.name() + ": " + error.what());
        }
    }
}

StreamId Machine::connect(const std::string& address) {
    const auto called = std::ranges::find(fleet_.machines, address,
                                          [](const auto& other) { return other->server.name(); });
    const auto near = std::make_shared<End>(End{this, ++newest_stream_});
    near->peer = std::make_shared<End>(End{called->get()});
    ends_[near->id] = near;
    near->due = arrival_at(**called);
    match_.at(near->due, [near, far = near->peer] {
        Machine& other = *far->machine;
        far->peer = near;
        far->id = ++other.newest_stream_;
        other.ends_[far->id] = far;
        if (!other.server.running()) return other.close(far->id);
        other.when_awake([&other, id = far->id] {
            other.protocol().on_accepted(id, other.clock());
            other.after_call();
        });
    });
    return near->id;
}

void Machine::write(StreamId stream, std::vector<std::uint8_t> bytes) {
    const auto found = ends_.find(stream);
    if (found == ends_.end() || bytes.empty()) return;
    End& end = *found->second;
    if (streams.cut && streams.cut()) end.cut = true;
    // In two pieces, as a stream keeps no boundaries.
    const auto middle = bytes.begin() + match_.random().below(std::uint32_t{64}) %
                                            static_cast<std::ptrdiff_t>(bytes.size());
    for (const auto& piece :
         {std::vector(bytes.begin(), middle), std::vector(middle, bytes.end())}) {
        transmit(end, [piece](Machine& other, StreamId id) {
            other.protocol().on_bytes(id, piece, other.clock());
        });
    }
}

void Machine::close(StreamId stream) {
    const auto closed = ends_.extract(stream);
    if (!closed) return;
    transmit(*closed.mapped(), [](Machine& other, StreamId id) {
        other.close(id);
        other.protocol().on_closed(id, "it was closed", other.clock());
    });
    closed.mapped()->peer.reset();
}

Time Machine::arrival_at(const Machine& other) {
    const Duration held = held_until_[&other] - match_.now();
    return held > Duration{} ? soon(retransmission_time) + held : soon(streams.delay);
}

void Machine::transmit(End& from, std::function<void(Machine&, StreamId)> arrive) {
    if (from.cut) return;
    from.due = std::max(from.due, arrival_at(*from.peer->machine));
    match_.at(from.due, [to = from.peer, arrive = std::move(arrive)]() mutable {
        to->machine->when_awake([to, arrive = std::move(arrive)] {
            if (!to->peer) return;
            arrive(*to->machine, to->id);
            to->machine->after_call();
        });
    });
}

void Machine::in_room(const std::string& /*room*/, RoomWork work, Then then) {
    room_work_due_ = std::max(room_work_due_, soon(step_delay));
    later(room_work_due_, [=, this] {
        std::string error;
        try {
            work(server.host(), clock());
        } catch (const std::runtime_error& failure) {
            error = failure.what();
        }
        server.advance(match_.now());
        later(soon(step_delay), [=, this] {
            then(error, clock());
            after_call();
        });
    });
}

void Machine::in_journal(JournalStep step, Then then) {
    step(store_->writer, [=, this](const std::string& error) {
        later(soon(step_delay), [=, this] {
            then(error, clock());
            after_call();
        });
    });
    later(soon(step_delay), [this] { run_disk(); });
}

std::unique_ptr<RoomJournal> Machine::open(const RoomImage& image) {
    return fleet_.custody.open(server.name(), image, intake().open(image),
                               match_.oracle().open(image));
}

bool Machine::failing(Time now) const {
    return store_->writer.intake().failing(now);
}

void Machine::later(Time time, std::function<void()> step) {
    match_.at(time, [this, life = life_, step = std::move(step)]() mutable {
        if (life == life_ && server.running()) when_awake(std::move(step));
    });
}

void Machine::when_awake(std::function<void()> step) {
    paused_ ? put_off_.push_back(std::move(step)) : step();
}

Time Machine::soon(Duration limit) {
    return match_.now() + (limit * match_.random().below(1001) / 1000);
}

void Machine::poll() {
    fleet_.custody.check();
    later(match_.now() + poll_interval, [this] { poll(); });
    on_poll();
    run_disk();
}

void Machine::run_disk() {
    if (match_.now() >= full_until_) disk_->capacity = test::FakeDisk::unlimited;
    if (match_.now() >= stalled_until_) store_->run(clock());
    fleet_.backend.poll(server.name(), store_->housekeeper.feed());
    if (disk_->dead()) stop(doom_);
}

}  // namespace tickline::simulation
