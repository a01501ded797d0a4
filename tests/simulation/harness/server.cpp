#include "tests/simulation/harness/server.hpp"

namespace tickline::simulation {

Server::Server(ServerOptions options, RoomDependencies services, Send send)
    : options_(std::move(options)),
      services_(std::move(services)),
      send_(std::move(send)),
      key_(KeyPair::generate(services_.entropy)) {
    options_.host.passes = {"what all simulated servers share", [] { return std::int64_t{0}; }};
    start();
}

void Server::start(Journal* journal, Locate locate) {
    crash();
    RoomDependencies services = services_;
    if (journal != nullptr) services.journal = journal;
    services.entropy = services_.entropy.fork();
    services.occupancy = occupancy_ = std::make_shared<Occupancy>();
    services.locate = std::move(locate);
    host_ = std::make_unique<RoomService>(options_.host, std::move(services));
    // One cipher everywhere, so that a seed gives the same datagrams on any processor.
    const AcceptorOptions channel{.key = key_,
                                  .offer_aes = false,
                                  .counters = options_.counters,
                                  .passes = options_.host.passes};
    DatagramSink& sink = *this;
    acceptor_ = std::make_unique<Acceptor>(channel, services_.entropy.fork(), *host_, sink);
}

void Server::crash() {
    acceptor_.reset();
    host_.reset();
    deadline_ = never;
    paused_ = false;
    unread_.clear();
}

void Server::pause() {
    paused_ = true;
    deadline_ = never;
}

void Server::resume(Time now) {
    paused_ = false;
    advance(now);
    for (const auto& [datagram, from] : std::exchange(unread_, {})) receive(datagram, from, now);
}

void Server::receive(Bytes datagram, const Address& from, Time now) {
    if (!running() || now < deaf_until) return;
    if (paused_) {
        if (unread_.size() < max_unread)
            unread_.push_back({{datagram.begin(), datagram.end()}, from});
        return;
    }
    now_ = now;
    acceptor_->receive(Datagram{datagram, {from}}, clock.at(now));
    advance(now);
}

void Server::advance(Time now) {
    if (!running() || paused_) return;
    now_ = now;
    acceptor_->advance(clock.at(now));
    const Time next_tick = host_->advance(clock.at(now));
    deadline_ = clock.when(std::min(next_tick, acceptor_->deadline()));
}

void Server::commit(std::size_t size, const Route& route) {
    if (now_ >= mute_until) send_(Bytes{buffer_}.first(size), route.remote);
}

}  // namespace tickline::simulation
