#pragma once

#include <filesystem>
#include <future>
#include <mutex>

#include "server/workers/background_thread.hpp"
#include "server/workers/level_folders.hpp"
#include "server/workers/load_meter.hpp"
#include "server/workers/worker_pool.hpp"

namespace tickline {

struct ServerOptions {
    Games games;
    ListenOptions listen;  // A thread for each of `listen.count`.
    KeyPair key;
    RoomServiceSettings service = {};
    HandshakeLimits handshakes = {};
    double max_load = default_max_load;
    std::vector<std::filesystem::path> level_folders = {};
    std::string default_level = {};
    std::filesystem::path art_folder = {};  // Holds a manifest. Empty offers no art.
    Journal* journal = nullptr;             // Outlives the server. Without it nothing is recorded.
    void (*on_running)(const RoomSpec*) = nullptr;  // For both, see RoomDependencies.
    Locate locate = {};
};

// RoomServices on their threads behind one UDP port. The HTTP API, the web listener and moves
// attach to it.
class Server {
public:
    using Work = std::function<void(RoomService& service, Time now)>;

    // Reads the levels and binds the port. Throws std::runtime_error with a message for the user.
    explicit Server(const ServerOptions& options);
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    // Before start(). The listener runs on the background thread, and must outlive the server.
    void subscribe(std::function<void(const RoomEvent&)> listener);
    void start();
    // Suspends the rooms for the next server, or with RoomEnd::closed ends them for good.
    void stop(RoomEnd end);

    // Any thread may call the rest. See WorkerPool::post for when work runs.
    void post(std::size_t thread, Work work);
    // On the thread that has, or is to get, the room. Work for one name runs in the order posted.
    void post_to_room(std::string_view room, Work work);
    // The same for the room that a join names. All else from that client goes to the thread
    // returned.
    std::size_t post_join(Bytes join, Work work);
    // Runs `work(RoomService&, Time)` on the thread and waits for its result. Throws what it
    // throws, or std::runtime_error if the thread does not answer; the work may then still run
    // later, so it must own what it uses. Never from a worker's thread.
    template <class Function>
    auto ask(std::size_t thread, Function work) {
        using Task = std::packaged_task<std::invoke_result_t<Function, RoomService&, Time>(
            RoomService&, Time)>;
        const auto task = std::make_shared<Task>(std::move(work));
        auto result = task->get_future();
        post(thread, [task](RoomService& service, Time now) { (*task)(service, now); });
        if (result.wait_for(std::chrono::seconds{10}) != std::future_status::ready) {
            throw std::runtime_error("a room thread does not answer");
        }
        return result.get();
    }
    template <class Function>
    auto ask_room(std::string_view room, Function work) {
        const RoomPlacement::Hold hold = placement_->hold(room);
        return ask(hold.thread(), [hold, work = std::move(work)](RoomService& service, Time now) {
            return work(service, now);
        });
    }
    // Every room, by name.
    std::vector<RoomInfo> rooms();
    // See RoomService::drain.
    void drain(Time deadline, const std::optional<Redirect>& successor = {});
    void cancel_drain();
    void set_bans(const std::shared_ptr<const Bans>& bans);
    [[nodiscard]] bool draining() const { return draining_; }
    // Whether every thread that has rooms is stepping them.
    [[nodiscard]] bool ticking() const;
    // Reads edited levels, and gives them to every RoomService ahead of any work posted afterwards.
    void refresh_levels();

    [[nodiscard]] std::size_t threads() const { return services_.size(); }
    [[nodiscard]] const LoadMeter& load_meter(std::size_t thread) const {
        return *services_[thread];
    }
    [[nodiscard]] const WorkerPool& pool() const { return pool_; }
    [[nodiscard]] const Occupancy& occupancy() const { return *occupancy_; }
    [[nodiscard]] const BackgroundThread& background() const { return background_; }

private:
    RoomPlacement::Hold hold_room_of(Bytes join);
    void post_holding(const RoomPlacement::Hold& hold, Work work);

    std::atomic<bool> draining_{false};
    std::mutex levels_mutex_;
    LevelFolders levels_;
    std::shared_ptr<Occupancy> occupancy_ = std::make_shared<Occupancy>();
    std::shared_ptr<RoomPlacement> placement_;
    std::vector<std::function<void(const RoomEvent&)>> listeners_;
    std::vector<std::unique_ptr<LoadMeter>> services_;
    WorkerPool pool_;
    BackgroundThread background_;
};

}  // namespace tickline
