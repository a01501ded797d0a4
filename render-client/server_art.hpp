#pragma once

#include <optional>
#include <set>

#include "client/art/art_download.hpp"
#include "client/client.hpp"
#include "render-client/art_cache.hpp"
#include "render-client/manifest.hpp"

namespace tickline::render {

// The art to draw with: the player's own, else the server's, else the stock art. Of the server's it
// fetches what the stage names and this machine lacks. Whatever fails is a warning.
class ServerArt final : public ClientObserver {
public:
    // `local` outlives it. What it has outside `stock` is the player's own. Without a cache nothing
    // is fetched.
    ServerArt(const Manifest& local, std::filesystem::path stock, std::optional<ArtCache> cache);

    // A new connection may lead to another server.
    void restart();
    void set_stage(const Stage& stage);
    // True if manifest() has just changed.
    bool advance(const ArtDownload::Request& request, Time now);
    void on_art(const ArtPart& part) override;
    // Goes back to the local art, since `why` has come of the server's. False if none is in use.
    bool withdraw(std::string_view why);

    [[nodiscard]] const Manifest& manifest() const { return merged_; }  // Always the same object.
    // Nothing more is to come, or the server has long been silent about it.
    [[nodiscard]] bool settled() const { return step_ == Step::done || silent_; }
    [[nodiscard]] std::string progress() const;  // Fit to show while files come, and else empty.

private:
    enum class Step : std::uint8_t { manifest, choosing, sheets, sounds, done };

    bool work(const ArtDownload::Request& request, Time now);
    void take(const ArtDownload::File& file);
    void choose();
    void locate(std::filesystem::path& file, const std::filesystem::path& local_twin);
    [[nodiscard]] bool is_own(const std::filesystem::path& file) const;
    void merge_sprites();
    void give_up(std::string_view why);

    const Manifest& local_;
    std::filesystem::path stock_;
    std::optional<ArtCache> cache_;
    Stage stage_;
    Step step_ = Step::done;
    ArtDownload download_;
    std::optional<Manifest> offered_;
    Manifest chosen_;
    std::map<std::string, std::filesystem::path> located_;  // By the server's name.
    std::set<std::string> awaited_sheets_;
    Manifest merged_;
    bool in_use_ = false;
    std::optional<Time> waiting_since_;
    bool silent_ = false;
};

}  // namespace tickline::render
