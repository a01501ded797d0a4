#include "server/web/web_channel.hpp"

namespace tickline {
namespace {

// False once the room has closed the link, or has sent more than fits.
bool pass_on(WebLink& from, Link& to) {
    while (const WebLink::Batch* batch = from.take()) {
        for (std::size_t index = 0; index < batch->entries.size(); ++index) {
            if (batch->entries[index].reliable) {
                to.send_reliable(batch->message(index));
            } else {
                to.send_unreliable(batch->message(index));
            }
        }
        if (batch->last) return false;
    }
    return !from.overflowed();
}

}  // namespace

WebChannel::WebChannel(Server& server, AcceptorOptions options, std::function<void()> wake)
    : server_(server),
      wake_(std::move(wake)),
      acceptor_(std::move(options), Entropy::from_system(), *this, *this) {}

WebChannel::SocketId WebChannel::attach(std::shared_ptr<WebLink> queue) {
    while (carriers_.contains(++last_socket_)) continue;
    carriers_[last_socket_].queue = std::move(queue);
    return last_socket_;
}

void WebChannel::detach(SocketId socket, Time now) {
    acceptor_.advance(now);
    for (auto next = connections_.begin(); has_joined(socket);) {
        if (next->second.socket == socket) {
            next->first->close();
            next = drop(next);
        } else {
            ++next;
        }
    }
    carriers_.erase(socket);
}

bool WebChannel::has_joined(SocketId socket) const {
    const auto found = carriers_.find(socket);
    return found != carriers_.end() && found->second.connections != 0;
}

void WebChannel::receive(SocketId socket, Bytes datagram, Time now) {
    const Route route{.remote = {carriers_.at(socket).queue->peer().ip, socket}};
    acceptor_.receive({datagram, route}, now);
    acceptor_.advance(now);
}

void WebChannel::commit(std::size_t size, const Route& route) {
    if (const auto found = carriers_.find(route.remote.port); found != carriers_.end()) {
        found->second.queue->send_unreliable(Bytes{buffer_}.first(size));
    }
}

void WebChannel::forward(Time now) {
    acceptor_.advance(now);  // A link's calls carry no time.
    for (auto next = connections_.begin(); next != connections_.end();) {
        if (pass_on(*next->second.to_room, *next->first)) {
            ++next;
        } else {
            next->first->close();
            next = drop(next);
        }
    }
}

void WebChannel::advance(Time now) {
    acceptor_.advance(now);
    for (auto next = connections_.begin(); next != connections_.end();) {
        auto& [link, joined] = *next;
        if (follow(*link, joined)) {
            joined.to_room->stalled =
                link->backed_up() || carriers_.at(joined.socket).queue->stalled;
            ++next;
        } else {
            link->close();
            next = drop(next);
        }
    }
}

// A page that opens a new socket soon enough goes on with its old connection. From another address
// it has to resume, so that the room learns of that address.
bool WebChannel::follow(const Link& link, Joined& joined) {
    const Address peer = link.peer();
    if (peer.port == joined.socket) return true;
    const auto carrier = carriers_.find(peer.port);
    if (carrier == carriers_.end() || peer.ip != joined.to_room->peer().ip) return false;
    --carriers_.at(joined.socket).connections;
    ++carrier->second.connections;
    joined.socket = peer.port;
    return true;
}

void WebChannel::on_open(Link& link, Bytes join, Time /*now*/) {
    const auto carrier = carriers_.find(link.peer().port);
    if (carrier == carriers_.end()) return link.close();
    const auto to_room = std::make_shared<WebLink>(carrier->second.queue->peer(), wake_);
    connections_.emplace(
        &link, Joined{carrier->first, server_.post_join(join, to_room->opening(join)), to_room});
    ++carrier->second.connections;
}

void WebChannel::on_reliable(Link& link, Bytes message, Time /*now*/) {
    const Joined& joined = connections_.at(&link);
    server_.post(joined.thread, joined.to_room->delivery(message));
}

void WebChannel::on_unreliable(Link& link, Bytes message, Time now) {
    on_reliable(link, message, now);
}

void WebChannel::on_lost(Link& link, Time /*now*/) {
    drop(connections_.find(&link));
}

WebChannel::Connections::iterator WebChannel::drop(Connections::iterator connection) {
    const Joined& joined = connection->second;
    server_.post(joined.thread, joined.to_room->loss());
    --carriers_.at(joined.socket).connections;
    return connections_.erase(connection);
}

}  // namespace tickline
