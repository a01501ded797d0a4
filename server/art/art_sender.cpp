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
    if (!part.empty() && (link.backed_up() || !budget_.take(now, parts_per_second, burst_parts))) {
        part = {};
    }

    wire::ArtPartT reply;
    reply.file = name;
    reply.offset = request->offset();
    reply.size = static_cast<std::uint32_t>(file.size());
    reply.bytes.assign(part.begin(), part.end());
    link.send_reliable(encode_message(reply));
    return true;
}

}  // namespace tickline
