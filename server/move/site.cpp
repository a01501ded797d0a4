#include "server/move/site.hpp"

#include "recording/packing.hpp"

namespace tickline {

void MoveContext::send(StreamId stream, MoveLink& link, const MoveMessage& message) const {
    link.send(pack(message));
    site.write(stream, link.take_output());
}

std::optional<MoveMessage> MoveContext::next(StreamId stream, MoveLink& link) const {
    std::optional<std::vector<std::uint8_t>> packed;
    try {
        packed = link.next();
    } catch (const MoveLink::Fault&) {
        site.write(stream, link.take_output());
        throw;
    }
    site.write(stream, link.take_output());
    if (!packed) return std::nullopt;

    MoveMessage message;
    Unpacker get{*packed};
    get(message);
    if (!get.ok()) throw MoveLink::Fault{"has sent a malformed message"};
    return message;
}

}  // namespace tickline
