#include "tests/simulation/harness/machine.hpp"

#include "recording/error.hpp"
#include "recording/summary.hpp"

namespace tickline::simulation {
namespace {

constexpr std::chrono::milliseconds poll_interval{20};
constexpr Tick kill_loss_ticks = 15;  // 250 ms.
// After a gap, the writer takes up to a second to ask for a checkpoint.
constexpr std::chrono::seconds disk_convalescence{2};

}  // namespace

Machine& Fleet::add(Server& server) {
    return *machines.emplace_back(std::make_unique<Machine>(*this, server));
}

Machine::Machine(Fleet& fleet, Server& hosting)
    : server(hosting), fleet_(fleet), match_(fleet.match), disk_(match_.random().next()) {
    start();
}

Machine::~Machine() {
    server.crash();
    for (const auto& [id, end] : ends_) end->peer.reset();
}

void Machine::start() {
    const Time now = match_.now();
    server.crash();
    ++life_;
    store_ = std::make_unique<test::SimulatedStore>(disk_, games);
    fleet_.backend.reread(server.name(), store_->housekeeper.feed());
    server.start(this);
    RoomService& host = server.host();
    const Recovered& recovered = store_->recovered;
    for (const MovedRoom& room : recovered.moved) {
        host.hand_over(room.spec.name, room.redirect, now);
    }
    for (const RoomImage& image : recovered.rooms) host.adopt(image, now);
    for (const StagedRoom& room : recovered.staged) host.reserve(room.image.spec.name, 0);

    const MoveWelcome self{match_.random().next(), server.name(), {}};
    const Entropy entropy = Entropy::from_seed(match_.random().next());
    mover_ = std::make_unique<Mover>(
        MoveContext{*this, games, {server.key(), secret}, self, entropy}, recovered, now);
    later(now, [this] { poll(); });
}

void Machine::stop(Death death) {
    if (!server.running()) return;
    const Time now = match_.now();
    if (death == Death::sigterm) {
        server.host().stop(now);
        server.advance(now);
        store_->stop(now);
        if (disk_.dead()) death = doom_;
    }
    const Tick healthy_loss = death == Death::kill ? kill_loss_ticks : 0;
    const bool healthy = death != Death::power_cut && now >= unhealthy_until_;
    fleet_.custody.excuse(server.name(), healthy ? healthy_loss : Custody::any_loss);

    while (!ends_.empty()) {
        if (death == Death::power_cut) ends_.begin()->second->cut = true;
        close(ends_.begin()->first);
    }
    server.crash();
    mover_.reset();
    store_.reset();
    death == Death::power_cut ? disk_.cut_power() : disk_.restart();
    match_.at(now + downtime, [this, life = ++life_] {
        if (life == life_) start();
    });
}

void Machine::doom(std::uint64_t changes, Death death) {
    if (!server.running()) return;
    disk_.die_after(changes);
    doom_ = death;
}

void Machine::fill_disk(std::uint64_t free_bytes, Duration length) {
    disk_.capacity = disk_.used() + free_bytes;
    full_until_ = match_.now() + length;
    unhealthy_until_ = std::max(unhealthy_until_, full_until_ + disk_convalescence);
}

void Machine::stall_disk(Duration length) {
    stalled_until_ = match_.now() + length;
    unhealthy_until_ = std::max(unhealthy_until_, stalled_until_ + disk_convalescence);
}

void Machine::heal() {
    disk_.restart();
    full_until_ = stalled_until_ = {};
    streams = {};
    if (!server.running()) start();
}

Machine::Outcome Machine::move(const std::string& room, const Machine& to) {
    auto outcome = std::make_shared<std::optional<std::string>>();
    later(match_.now(), [=, this, target = to.server.name()] {
        const auto report = [=](const std::string& error, const Redirect&) { *outcome = error; };
        mover_->source.move(room, target, report, match_.now());
    });
    return outcome;
}

bool Machine::has(std::string_view room) const {
    return server.running() && server.host().room(room) != nullptr;
}

void Machine::verify_recordings() {
    for (const std::string& path : disk_.paths(".tlr")) {
        try {
            verify_recording(*disk_.open(path, Disk::Access::read), games);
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
    near->due = soon(streams.delay);
    match_.at(near->due, [near, far = near->peer] {
        Machine& other = *far->machine;
        far->peer = near;
        far->id = ++other.newest_stream_;
        other.ends_[far->id] = far;
        if (!other.server.running()) return other.close(far->id);
        other.mover_->target.on_accepted(far->id, other.match_.now());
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
            other.mover_->on_bytes(id, piece, other.match_.now());
        });
    }
}

void Machine::close(StreamId stream) {
    const auto closed = ends_.extract(stream);
    if (!closed) return;
    transmit(*closed.mapped(), [](Machine& other, StreamId id) {
        other.close(id);
        other.mover_->on_closed(id, "it was closed", other.match_.now());
    });
    closed.mapped()->peer.reset();
}

void Machine::transmit(End& from, std::function<void(Machine&, StreamId)> arrive) {
    if (from.cut) return;
    from.due = std::max(from.due, soon(streams.delay));
    match_.at(from.due, [to = from.peer, arrive = std::move(arrive)] {
        if (to->peer) arrive(*to->machine, to->id);
    });
}

void Machine::in_room(const std::string& /*room*/, RoomWork work, Then then) {
    room_work_due_ = std::max(room_work_due_, soon(step_delay));
    later(room_work_due_, [=, this] {
        std::string error;
        try {
            work(server.host(), match_.now());
        } catch (const std::runtime_error& failure) {
            error = failure.what();
        }
        server.advance(match_.now());
        later(soon(step_delay), [=, this] { then(error, match_.now()); });
    });
}

void Machine::in_journal(JournalStep step, Then then) {
    step(store_->writer, [=, this](const std::string& error) {
        later(soon(step_delay), [=, this] { then(error, match_.now()); });
    });
    later(soon(step_delay), [this] { run_disk(); });
}

std::unique_ptr<RoomJournal> Machine::open(const RoomImage& image) {
    return fleet_.custody.open(server.name(), image, store_->writer.intake().open(image),
                               match_.oracle().open(image));
}

bool Machine::failing(Time now) const {
    return store_->writer.intake().failing(now);
}

void Machine::later(Time time, std::function<void()> step) {
    match_.at(time, [this, life = life_, step = std::move(step)] {
        if (life == life_ && server.running()) step();
    });
}

Time Machine::soon(Duration limit) {
    return match_.now() + (limit * match_.random().below(1001) / 1000);
}

void Machine::poll() {
    fleet_.custody.check();
    later(match_.now() + poll_interval, [this] { poll(); });
    mover_->advance(match_.now());
    server.advance(match_.now());
    run_disk();
}

void Machine::run_disk() {
    if (match_.now() >= full_until_) disk_.capacity = test::FakeDisk::unlimited;
    if (match_.now() >= stalled_until_) store_->run(match_.now());
    fleet_.backend.poll(server.name(), store_->housekeeper.feed());
    if (disk_.dead()) stop(doom_);
}

}  // namespace tickline::simulation
