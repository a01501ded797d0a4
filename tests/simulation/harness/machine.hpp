#pragma once

#include "server/move/mover.hpp"
#include "tests/journal_rig/simulated_store.hpp"
#include "tests/simulation/harness/backend.hpp"
#include "tests/simulation/harness/match.hpp"

namespace tickline::simulation {

class Machine;

// The machines of one match, which it has to outlive.
struct Fleet {
    explicit Fleet(Match& played) : match(played) {}

    Machine& add(Server& server);  // Starts the server afresh.

    Match& match;
    Custody custody;
    Backend backend{custody};
    std::vector<std::unique_ptr<Machine>> machines;
};

// What befalls the bytes that a machine sends to another.
struct StreamFaults {
    Duration delay = std::chrono::milliseconds{1};  // At most, for each write.
    std::function<bool()> cut = {};  // Asked at each write: it and all after are lost.
};

// A server with the real journal on a fake disk, and the real move protocol on fake streams.
class Machine final : private MoveEnvironment, private Journal {
public:
    enum class Death : std::uint8_t { sigterm, kill, power_cut };
    using Outcome = std::shared_ptr<std::optional<std::string>>;  // The error, once there is word.

    Machine(Fleet& fleet, Server& server);
    ~Machine();
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;

    void start();
    void stop(Death death);  // It starts again after `downtime`.
    // Dies within a change to its disk, after this many more.
    void doom(std::uint64_t changes, Death death);
    void fill_disk(std::uint64_t free_bytes, Duration length);
    void stall_disk(Duration length);
    void heal();

    // If it runs. A machine that stops meanwhile never gives word.
    Outcome move(const std::string& room, const Machine& to);
    [[nodiscard]] bool has(std::string_view room) const;
    void verify_recordings();  // Throws a Violation.
    std::vector<std::uint8_t> first_recording() { return disk_.bytes(disk_.paths(".tlr").at(0)); }

    Server& server;
    Games games = simulation::games();  // These two count from the next start.
    std::string secret = "known to the whole fleet";
    StreamFaults streams;
    Duration downtime = std::chrono::milliseconds{300};
    Duration step_delay = std::chrono::milliseconds{2};  // At most, to another thread and back.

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
    void warn(const std::string& /*text*/) override {}
    std::unique_ptr<RoomJournal> open(const RoomImage& image) override;
    [[nodiscard]] bool failing(Time now) const override;

    void transmit(End& from, std::function<void(Machine&, StreamId)> arrive);
    void later(Time time, std::function<void()> step);  // Unless the process has ended by then.
    [[nodiscard]] Time soon(Duration limit);
    void poll();
    void run_disk();

    Fleet& fleet_;
    Match& match_;
    test::FakeDisk disk_;
    std::unique_ptr<test::SimulatedStore> store_;
    std::unique_ptr<Mover> mover_;
    std::map<StreamId, std::shared_ptr<End>> ends_;
    StreamId newest_stream_ = 0;
    std::uint64_t life_ = 0;
    Death doom_ = Death::kill;
    Time room_work_due_;
    Time full_until_;
    Time stalled_until_;
    Time unhealthy_until_;
};

}  // namespace tickline::simulation
