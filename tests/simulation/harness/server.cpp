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

void Server::start(Journal* journal) {
    crash();
    RoomDependencies services = services_;
    if (journal != nullptr) services.journal = journal;
    services.entropy = services_.entropy.fork();
    services.occupancy = std::make_shared<Occupancy>();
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
}

void Server::receive(Bytes datagram, const Address& from, Time now) {
    if (!running()) return;
    acceptor_->receive(Datagram{datagram, {from}}, now);
    advance(now);
}

void Server::advance(Time now) {
    if (!running()) return;
    acceptor_->advance(now);
    const Time next_tick = host_->advance(now);
    deadline_ = std::min(next_tick, acceptor_->deadline());
}

void Server::commit(std::size_t size, const Route& route) {
    send_(Bytes{buffer_}.first(size), route.remote);
}

}  // namespace tickline::simulation
