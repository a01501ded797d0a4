#pragma once

#include <filesystem>
#include <mutex>

#include "server/runtime/level_folders.hpp"
#include "server/runtime/metered_host.hpp"
#include "server/runtime/office.hpp"
#include "server/shell/shell.hpp"

namespace tickline {

struct ServerOptions {
    Games games;
    ListenOptions listen;  // A thread for each of `listen.count`.
    KeyPair key;
    HostSettings host = {};
    HandshakeLimits handshakes = {};
    double max_load = 0.9;
    std::vector<std::filesystem::path> level_folders = {};
    std::string default_level = {};
    Journal* journal = nullptr;  // Outlives the server. Without it nothing is recorded.
};

// Hosts on their threads behind one UDP port. The HTTP API, the web listener and moves attach to
// it.
class Server {
public:
    using Work = std::function<void(Host& host, Time now)>;

    // Reads the levels and binds the port. Throws std::runtime_error with a message for the user.
    explicit Server(ServerOptions options);
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    // Before start(). The listener runs on the office's thread, and must outlive the server.
    void subscribe(std::function<void(const RoomEvent&)> listener);
    void start();
    // Suspends the rooms for the next server, or with RoomEnd::closed ends them for good.
    void stop(RoomEnd end);

    // Any thread may call the rest. See Shell::post for when work runs.
    void post(std::size_t thread, Work work);
    void post_to_room(std::string_view room, Work work);
    // Reads edited levels, and gives them to every Host ahead of any work posted afterwards.
    void refresh_levels();

    [[nodiscard]] std::size_t threads() const { return hosts_.size(); }
    [[nodiscard]] const MeteredHost& host(std::size_t thread) const { return *hosts_[thread]; }
    [[nodiscard]] const Shell& shell() const { return shell_; }
    [[nodiscard]] const Occupancy& occupancy() const { return *occupancy_; }
    [[nodiscard]] const Office& office() const { return office_; }

private:
    std::mutex levels_mutex_;
    LevelFolders levels_;
    std::shared_ptr<Occupancy> occupancy_ = std::make_shared<Occupancy>();
    std::vector<std::function<void(const RoomEvent&)>> listeners_;
    std::vector<std::unique_ptr<MeteredHost>> hosts_;
    Shell shell_;
    Office office_;
};

}  // namespace tickline
