#include "server/workers/server.hpp"

#include <algorithm>
#include <latch>

#include "server/workers/event_log.hpp"

namespace tickline {

Server::Server(const ServerOptions& options)
    : levels_(options.games, options.level_folders, options.default_level),
      placement_(std::make_shared<RoomPlacement>(options.listen.count)),
      pool_({.listen = options.listen,
             .key = options.key,
             .limits = options.handshakes,
             .passes = options.service.passes,
             .worker_for =
                 [this](Bytes join) {
                     const auto hold = std::make_shared<RoomPlacement::Hold>(hold_room_of(join));
                     return JoinDestination{hold->thread(), hold};
                 }}),
      background_(options.listen.count, {.on_event =
                                             [this](const RoomEvent& event) {
                                                 log_event(event);
                                                 for (const auto& listener : listeners_)
                                                     listener(event);
                                             },
                                         .refresh_levels = [this] { refresh_levels(); }}) {
    const std::shared_ptr<const LevelSet> levels = levels_.refresh();
    const auto art =
        options.art_folder.empty() ? nullptr : std::make_shared<ArtLibrary>(options.art_folder);
    for (std::size_t thread = 0; thread < options.listen.count; ++thread) {
        RoomDependencies services{.levels = levels,
                                  .entropy = Entropy::from_system(),
                                  .journal = options.journal,
                                  .observer = &background_.observer(thread),
                                  .occupancy = occupancy_,
                                  .placement = placement_,
                                  .refresh_levels = [this] { background_.request_levels(); },
                                  .on_running = options.on_running,
                                  .locate = options.locate};
        services_.push_back(std::make_unique<LoadMeter>(
            options.service, std::move(services), options.max_load, placement_->load_of(thread),
            pool_.handshake_ns(thread), art));
    }
}

Server::~Server() {
    pool_.stop();
}

void Server::subscribe(std::function<void(const RoomEvent&)> listener) {
    listeners_.push_back(std::move(listener));
}

void Server::start() {
    std::vector<Service*> services;
    services.reserve(services_.size());
    for (const auto& service : services_) services.push_back(service.get());
    pool_.start(services);
}

void Server::stop(RoomEnd end) {
    if (end == RoomEnd::closed) {
        const auto done = std::make_shared<std::latch>(std::ssize(services_));
        for (std::size_t thread = 0; thread < threads(); ++thread) {
            post(thread, [done](RoomService& service, Time now) {
                service.shut_down(now);
                done->count_down();
            });
        }
        done->wait();
    }
    pool_.stop();
}

void Server::post(std::size_t thread, Work work) {
    pool_.post(thread, [&service = services_[thread]->service(), work = std::move(work)](Time now) {
        work(service, now);
    });
}

void Server::post_to_room(std::string_view room, Work work) {
    post_holding(placement_->hold(room), std::move(work));
}

std::size_t Server::post_join(Bytes join, Work work) {
    const RoomPlacement::Hold hold = hold_room_of(join);
    post_holding(hold, std::move(work));
    return hold.thread();
}

// Any thread will do to refuse a malformed join.
RoomPlacement::Hold Server::hold_room_of(Bytes join) {
    return placement_->hold(read_join(join).value_or(JoinRequest{}).room);
}

void Server::post_holding(const RoomPlacement::Hold& hold, Work work) {
    post(hold.thread(),
         [hold, work = std::move(work)](RoomService& service, Time now) { work(service, now); });
}

std::vector<RoomInfo> Server::rooms() {
    // A few at a time, so that no tick waits behind a long list.
    constexpr std::size_t rooms_at_once = 32;
    std::vector<RoomInfo> all;
    for (std::size_t thread = 0; thread < threads(); ++thread) {
        const auto names = std::make_shared<const std::vector<std::string>>(
            ask(thread, [](RoomService& service, Time) { return service.room_names(); }));
        for (std::size_t first = 0; first < names->size(); first += rooms_at_once) {
            std::vector<RoomInfo> some = ask(thread, [names, first](RoomService& service, Time) {
                std::vector<RoomInfo> found;
                for (std::size_t i = first; i < std::min(first + rooms_at_once, names->size());
                     ++i) {
                    if (auto info = service.inspect((*names)[i])) found.push_back(std::move(*info));
                }
                return found;
            });
            std::ranges::move(some, std::back_inserter(all));
        }
    }
    std::ranges::sort(all, {}, [](const RoomInfo& info) -> auto& { return info.spec.name; });
    return all;
}

void Server::drain(Time deadline, const std::optional<Redirect>& successor) {
    draining_ = true;
    for (std::size_t thread = 0; thread < threads(); ++thread) {
        post(thread, [=](RoomService& service, Time) { service.drain(deadline, successor); });
    }
}

void Server::cancel_drain() {
    draining_ = false;
    for (std::size_t thread = 0; thread < threads(); ++thread) {
        post(thread, [](RoomService& service, Time) { service.cancel_drain(); });
    }
}

void Server::set_bans(const std::shared_ptr<const Bans>& bans) {
    for (std::size_t thread = 0; thread < threads(); ++thread) {
        post(thread, [bans](RoomService& service, Time now) { service.set_bans(bans, now); });
    }
}

bool Server::ticking() const {
    const Time now = std::chrono::steady_clock::now();
    return std::ranges::all_of(services_,
                               [&](const auto& service) { return service->ticking(now); });
}

void Server::refresh_levels() {
    const std::scoped_lock lock(levels_mutex_);
    const std::shared_ptr<const LevelSet> levels = levels_.refresh();
    for (std::size_t thread = 0; thread < threads(); ++thread) {
        post(thread, [levels](RoomService& service, Time now) { service.set_levels(levels, now); });
    }
}

}  // namespace tickline
