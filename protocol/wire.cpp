#include "protocol/wire.hpp"

#include "protocol/link.hpp"

namespace tickline {

const wire::Message* verify_message(Bytes bytes) {
    constexpr flatbuffers::uoffset_t max_depth = 8;
    constexpr flatbuffers::uoffset_t max_tables = 4096;
    constexpr std::size_t min_bytes = 12;
    if (bytes.size() < min_bytes || bytes.size() > max_server_message_bytes) return nullptr;
    flatbuffers::Verifier verifier(bytes.data(), bytes.size(), max_depth, max_tables);
    if (!wire::VerifyMessageBuffer(verifier)) return nullptr;
    const wire::Message* message = wire::GetMessage(bytes.data());
    return message->body() != nullptr ? message : nullptr;
}

}  // namespace tickline
