#include "server/move/environment.hpp"

#include "recording/packing.hpp"

namespace tickline {

void MoveContext::send(StreamId stream, MoveStream& link, const MoveMessage& message) const {
    link.send(pack(message));
    environment.write(stream, link.take_output());
}

std::optional<MoveMessage> MoveContext::next(StreamId stream, MoveStream& link) const {
    std::optional<std::vector<std::uint8_t>> packed;
    try {
        packed = link.next();
    } catch (const MoveStream::Fault&) {
        environment.write(stream, link.take_output());
        throw;
    }
    environment.write(stream, link.take_output());
    if (!packed) return std::nullopt;

    MoveMessage message;
    Unpacker get{*packed};
    get(message);
    if (!get.ok()) throw MoveStream::Fault{"has sent a malformed message"};
    return message;
}

}  // namespace tickline
