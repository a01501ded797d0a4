#include "client/art/art_download.hpp"

#include <algorithm>
#include <utility>

#include "protocol/art/art_file.hpp"
#include "tickline/expect.hpp"

namespace tickline {

void ArtDownload::want(const std::string& name) {
    if (!unfinished_.try_emplace(name).second) return;
    if (name.empty()) {
        unasked_.push_back({});
        return;
    }
    const std::uint32_t size = art_file_size(name).value_or(0);
    expect(size != 0, "a file of art is named by its hash and size");
    plan(name, size, 0);
}

void ArtDownload::plan(const std::string& name, std::uint32_t size, std::uint32_t from) {
    unfinished_[name].size = size;
    bytes_wanted_ += size;
    for (std::uint32_t at = from; at < size; at += art_part_bytes) unasked_.push_back({name, at});
}

// All that is asked for has to fit the channel's window of 64, or the client's snapshots pause.
bool ArtDownload::may_ask_for(const Piece& piece) const {
    constexpr std::uint32_t max_datagrams = 54;
    const auto datagrams = [&](const Piece& each) {
        const std::uint32_t rest = unfinished_.at(each.file).size - each.offset;
        return (std::min(rest, art_part_bytes) / 1024) + 2;
    };
    std::uint32_t total = datagrams(piece);
    for (const Piece& each : asked_) total += datagrams(each);
    return total <= max_datagrams;
}

void ArtDownload::advance(const Request& request, Time now) {
    constexpr Duration busy_pause = std::chrono::milliseconds{30};
    if (std::exchange(server_busy_, false)) next_request_ = now + busy_pause;
    while (now >= next_request_ && !unasked_.empty() && may_ask_for(unasked_.front())) {
        const Piece& piece = asked_.emplace_back(std::move(unasked_.front()));
        unasked_.pop_front();
        request(piece.file, piece.offset);
    }
}

void ArtDownload::receive(const ArtPart& part) {
    const Piece piece{std::string{part.file}, part.offset};
    if (std::erase(asked_, piece) == 0) return;
    Unfinished& file = unfinished_.at(piece.file);
    if (file.size == 0 && part.size <= max_art_manifest_bytes) {
        plan(piece.file, part.size, art_part_bytes);
    }
    if (part.size == 0 || part.size != file.size) return finish(piece.file, false);
    if (part.bytes.empty()) {
        server_busy_ = true;
        unasked_.push_front(piece);
        return;
    }
    const std::uint32_t due = std::min(art_part_bytes, file.size - piece.offset);
    if (part.bytes.size() != due) return finish(piece.file, false);

    file.content.resize(file.size);
    std::ranges::copy(part.bytes, file.content.begin() + static_cast<std::ptrdiff_t>(piece.offset));
    file.received += due;
    bytes_received_ += due;
    if (file.received < file.size) return;
    finish(piece.file, piece.file.empty() || art_file_name(file.content) == piece.file);
}

void ArtDownload::finish(const std::string& name, bool good) {
    auto file = unfinished_.extract(name);
    if (!good) file.mapped().content.clear();
    finished_.push_back({name, std::move(file.mapped().content)});
    const auto of_it = [&](const Piece& piece) { return piece.file == name; };
    std::erase_if(asked_, of_it);
    if (!good) std::erase_if(unasked_, of_it);
}

std::optional<ArtDownload::File> ArtDownload::next_file() {
    if (finished_.empty()) return std::nullopt;
    File file = std::move(finished_.front());
    finished_.pop_front();
    return file;
}

}  // namespace tickline
