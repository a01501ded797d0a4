#include "server/art/art_sender.hpp"

#include <algorithm>

#include "protocol/art/art_file.hpp"
#include "protocol/wire.hpp"

namespace tickline {

bool ArtSender::answer(Link& link, Bytes message, Time now) {
    const wire::Message* verified = verify_message(message);
    const wire::ArtRequest* request =
        verified != nullptr ? verified->body_as_ArtRequest() : nullptr;
    if (request == nullptr) return false;

    const std::string_view name = view_of(request->file());
    const Bytes file = library_ ? library_->find(name) : Bytes{};
    Bytes part = file.subspan(std::min<std::size_t>(request->offset(), file.size()));
    part = part.first(std::min<std::size_t>(part.size(), art_part_bytes));
    constexpr std::uint32_t least_cost = 2048;
    const std::uint32_t cost = std::max(static_cast<std::uint32_t>(part.size()), least_cost);
    if (link.backed_up() || !budget_.take(now, bytes_per_second / cost, burst_bytes / cost))
        part = {};

    wire::ArtPartT reply;
    reply.file = name;
    reply.offset = request->offset();
    reply.size = static_cast<std::uint32_t>(file.size());
    reply.bytes.assign(part.begin(), part.end());
    link.send_reliable(encode_message(reply));
    return true;
}

}  // namespace tickline
