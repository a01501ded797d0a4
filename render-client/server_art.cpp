#include "render-client/server_art.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "protocol/art/art_file.hpp"
#include "render-client/sprite.hpp"

namespace tickline::render {
namespace {

constexpr Duration art_patience = std::chrono::seconds{10};
// A small file can hold a huge picture. This is 512 MiB once decoded.
constexpr std::uint64_t max_stage_pixels = std::uint64_t{2} * max_sheet_pixels * max_sheet_pixels;

// The server's entry for what the asset would be drawn or played with, or null.
template <class Entry>
const std::pair<const std::string, Entry>* offer_for(const AssetName& asset,
                                                     const std::map<std::string, Entry>& offered,
                                                     const std::map<std::string, Entry>& local) {
    const bool known = offered.contains(asset.name) || local.contains(asset.name);
    const auto found = offered.find(known ? asset.name : asset.fallback);
    // The window's own font and signs are not for a server to change.
    return found == offered.end() || found->first.starts_with("ui/") ? nullptr : &*found;
}

template <class Entry>
Entry entry_or_empty(const std::map<std::string, Entry>& entries, const std::string& name) {
    const auto found = entries.find(name);
    return found != entries.end() ? found->second : Entry{};
}

}  // namespace

ServerArt::ServerArt(const Manifest& local, std::filesystem::path stock,
                     std::optional<ArtCache> cache)
    : local_(local), stock_(std::move(stock)), cache_(std::move(cache)), merged_(local) {}

void ServerArt::restart() {
    if (!cache_) return;
    download_ = {};
    download_.want({});
    offered_.reset();
    step_ = Step::manifest;
    waiting_since_.reset();
    silent_ = false;
}

void ServerArt::set_stage(const Stage& stage) {
    stage_ = stage;
    if (offered_) step_ = Step::choosing;
}

void ServerArt::on_art(const ArtPart& part) {
    download_.receive(part);
    waiting_since_.reset();
}

bool ServerArt::advance(const ArtDownload::Request& request, Time now) {
    if (step_ == Step::done) return false;
    if (!waiting_since_) waiting_since_ = now;
    silent_ = now - *waiting_since_ > art_patience;
    try {
        return work(request, now);
    } catch (const std::runtime_error& error) {
        give_up(error.what());
        return false;
    }
}

bool ServerArt::work(const ArtDownload::Request& request, Time now) {
    while (const auto file = download_.next_file()) take(*file);
    if (step_ == Step::choosing) choose();
    download_.advance(request, now);
    // Sheets are small and music is not, so the picture does not wait for the sound.
    const bool has_sheets = step_ == Step::sheets && awaited_sheets_.empty();
    if (has_sheets) {
        merge_sprites();
        step_ = Step::sounds;
    }
    if (step_ != Step::sounds || !download_.done()) return has_sheets;
    merged_.sounds = chosen_.sounds;
    merged_.sounds.insert(local_.sounds.begin(), local_.sounds.end());
    step_ = Step::done;
    return true;
}

void ServerArt::take(const ArtDownload::File& file) {
    if (!file.name.empty()) {
        if (file.content.empty()) throw std::runtime_error("a file is not what its name says");
        if (cache_) cache_->store(file.name, file.content);
        awaited_sheets_.erase(file.name);
    } else if (file.content.empty()) {
        step_ = Step::done;
    } else {
        offered_ = parse_manifest(std::string{file.content.begin(), file.content.end()}, {});
        step_ = Step::choosing;
    }
}

void ServerArt::choose() {
    if (!offered_ || !cache_) return;
    chosen_ = {};
    located_.clear();
    download_ = {};
    for (const AssetName& asset : stage_.sprites) {
        const auto* offer = offer_for(asset, offered_->sprites, local_.sprites);
        if (offer == nullptr) continue;
        const SpriteEntry twin = entry_or_empty(local_.sprites, offer->first);
        if (is_own(twin.sheet) || is_own(twin.mask)) continue;
        SpriteEntry& entry = chosen_.sprites[offer->first] = offer->second;
        locate(entry.sheet, twin.sheet);
        if (!entry.mask.empty()) locate(entry.mask, twin.mask);
    }
    awaited_sheets_.clear();
    for (const auto& [name, place] : located_) {
        if (download_.awaits(name)) awaited_sheets_.insert(name);
    }
    std::vector<AssetName> sounds = stage_.sounds;
    sounds.push_back(stage_.music);
    for (const AssetName& asset : sounds) {
        const auto* offer = offer_for(asset, offered_->sounds, local_.sounds);
        if (offer == nullptr) continue;
        const std::filesystem::path twin = entry_or_empty(local_.sounds, offer->first);
        if (!is_own(twin)) locate(chosen_.sounds[offer->first] = offer->second, twin);
    }
    if (!download_.done()) cache_->make_room(download_.bytes_wanted());
    step_ = Step::sheets;
}

// Turns the server's name for a file into the path where it is, or will be.
void ServerArt::locate(std::filesystem::path& file, const std::filesystem::path& local_twin) {
    const std::string name = file.string();
    if (!cache_ || !art_file_size(name)) {
        throw std::runtime_error(
            fmt::format("\"{}\" is not a hash and a size within the limit", excerpt(name)));
    }
    const auto [place, is_new] = located_.try_emplace(name, local_twin);
    if (is_new && !fits_name(local_twin, name)) {
        place->second = cache_->path_of(name);
        if (!cache_->use(name)) download_.want(name);
    }
    if (download_.bytes_wanted() > max_art_bytes) {
        throw std::runtime_error(fmt::format("it is over {} MiB", max_art_bytes >> 20U));
    }
    file = place->second;
}

bool ServerArt::is_own(const std::filesystem::path& file) const {
    const std::filesystem::path within = file.lexically_relative(stock_.lexically_normal());
    return !file.empty() && (within.empty() || *within.begin() == "..");
}

void ServerArt::merge_sprites() {
    std::set<std::filesystem::path> sheets;
    for (const auto& [name, entry] : chosen_.sprites) sheets.insert({entry.sheet, entry.mask});
    std::uint64_t pixels = 0;
    for (const std::filesystem::path& sheet : sheets) {
        if (!sheet.empty()) pixels += pixels_in_sheet(sheet);
    }
    if (pixels > max_stage_pixels) throw std::runtime_error("its sheets hold too many pixels");

    merged_.sprites = chosen_.sprites;
    merged_.sprites.insert(local_.sprites.begin(), local_.sprites.end());
    in_use_ = true;
}

void ServerArt::give_up(std::string_view why) {
    fmt::print(stderr, "warning: cannot use the server's art: {}\n", escaped(why));
    download_ = {};
    step_ = Step::done;
}

bool ServerArt::withdraw(std::string_view why) {
    if (!std::exchange(in_use_, false)) return false;
    give_up(why);
    merged_ = local_;
    return true;
}

std::string ServerArt::progress() const {
    if (step_ == Step::manifest || download_.bytes_received() >= download_.bytes_wanted())
        return {};
    return fmt::format("Fetching the game's art: {}% of {} KiB",
                       100 * download_.bytes_received() / download_.bytes_wanted(),
                       (download_.bytes_wanted() + 1023) / 1024);
}

}  // namespace tickline::render
