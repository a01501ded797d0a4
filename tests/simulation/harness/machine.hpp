#pragma once

#include <deque>

#include "server/move/environment.hpp"
#include "tests/journal_rig/simulated_store.hpp"
#include "tests/simulation/harness/backend.hpp"
#include "tests/simulation/harness/match.hpp"

namespace tickline::simulation {

class Machine;

// The machines of one match, which it has to outlive.
struct Fleet {
    explicit Fleet(Match& played) : match(played) {}

    Machine& add(Server& server);  // Starts the server afresh, outside any cluster.

    Match& match;
    Custody custody;
    Backend backend{custody};
    std::function<void(const std::string& line)> log = [](const std::string& /*line*/) {};
    std::vector<std::unique_ptr<Machine>> machines;
};

// What befalls the bytes that a machine sends to another.
struct StreamFaults {
    Duration delay = std::chrono::milliseconds{1};  // At most, for each write.
    std::function<bool()> cut = {};  // Asked at each write: it and all after are lost.
};

// A server with the real journal on a fake disk, and fake streams to other machines. What speaks on
// those is up to its kind.
class Machine : protected MoveEnvironment, protected Journal {
public:
    enum class Death : std::uint8_t { sigterm, kill, power_cut, lost_disk };
    using Outcome = std::shared_ptr<std::optional<std::string>>;  // The error, once there is word.

    Machine(Fleet& fleet, Server& server);  // It has yet to be started.
    virtual ~Machine();
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;

    void start();
    void stop(Death death);  // It starts again after `downtime`.
    // Dies within a change to its disk, after this many more.
    void doom(std::uint64_t changes, Death death);
    void pause(Duration length);  // All of its threads.
    // What it sends there meanwhile arrives afterwards, as on TCP.
    void hold_streams_to(Machine& other, Duration length);
    void fill_disk(std::uint64_t free_bytes, Duration length);
    void stall_disk(Duration length);
    void heal();

    // If it runs. A machine that stops meanwhile never gives word.
    virtual Outcome move(const std::string& room, const Machine& to) = 0;
    [[nodiscard]] bool has(std::string_view room) const;
    void verify_recordings();  // Throws a Violation.
    std::vector<std::uint8_t> first_recording() { return disk_->bytes(disk_->paths(".tlr").at(0)); }
    [[nodiscard]] test::FakeDisk& disk() { return *disk_; }
    [[nodiscard]] bool disk_was_full_since(Time time) const;

    Server& server;
    Games games = simulation::games();  // These two count from the next start.
    std::string secret = "known to the whole fleet";
    StreamFaults streams;
    Duration downtime = std::chrono::milliseconds{300};
    Duration step_delay = std::chrono::milliseconds{2};  // At most, to another thread and back.
    Time shaken_until;  // The end of its last pause, time down or trouble with streams.

protected:
    virtual void start_process() = 0;  // Once store() has recovered the rooms.
    virtual void before_stop(Death /*death*/) {}
    virtual void end_process() = 0;  // Once the server has gone.
    virtual StreamProtocol& protocol() = 0;
    virtual Journal& intake() { return store_->writer.intake(); }  // Of the rooms.
    virtual void after_call() {}                                   // To the protocol.
    virtual void on_poll() {}

    // Unless the process has ended by then. A pause puts it off.
    void later(Time time, std::function<void()> step);
    [[nodiscard]] Time soon(Duration limit);
    [[nodiscard]] Time clock() const { return server.clock.at(match_.now()); }
    [[nodiscard]] test::SimulatedStore& store() { return *store_; }
    [[nodiscard]] std::uint64_t life() const { return life_; }
    void warn(const std::string& text) override { fleet_.log(server.name() + ": " + text); }

    Match& match_;

private:
    // One end of a stream.
    struct End {
        Machine* machine = nullptr;
        StreamId id = 0;
        std::shared_ptr<End> peer = {};  // Null once this end has gone.
        Time due = {};                   // Of its newest bytes, which later ones cannot overtake.
        bool cut = false;
    };

    StreamId connect(const std::string& address) override;
    void write(StreamId stream, std::vector<std::uint8_t> bytes) override;
    void close(StreamId stream) override;
    void in_room(const std::string& room, RoomWork work, Then then) override;
    void in_journal(JournalStep step, Then then) override;
    std::unique_ptr<RoomJournal> open(const RoomImage& image) override;
    [[nodiscard]] bool failing(Time now) const override;

    [[nodiscard]] Time arrival_at(const Machine& other);
    void transmit(End& from, std::function<void(Machine&, StreamId)> arrive);
    void when_awake(std::function<void()> step);
    void wake();
    void poll();
    void run_disk();

    Fleet& fleet_;
    std::unique_ptr<test::FakeDisk> disk_;
    std::unique_ptr<test::SimulatedStore> store_;
    std::map<StreamId, std::shared_ptr<End>> ends_;
    StreamId newest_stream_ = 0;
    std::uint64_t life_ = 0;
    std::map<const Machine*, Time> held_until_;
    bool paused_ = false;
    std::deque<std::function<void()>> put_off_;
    Death doom_ = Death::kill;
    Time room_work_due_;
    Time full_until_;
    Time stalled_until_;
    Time unhealthy_until_;
};

}  // namespace tickline::simulation
