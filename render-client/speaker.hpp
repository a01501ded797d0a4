#pragma once

#include <array>

#include "render-client/audio.hpp"
#include "render-client/stage_art.hpp"
#include "tickline/events.hpp"

namespace tickline::render {

// How loud a cue is, from 0 to 1: other players' are softer, and silent once they are far away.
float cue_volume(const Cue& cue, const Scene& scene, const PlayerView& listener,
                 const Stage& stage);

// Plays a stage's music and cues. A sound that cannot be read is reported and stays silent.
class Speaker {
public:
    static std::unique_ptr<Speaker> open();  // Null if there is no audio device.
    explicit Speaker(std::shared_ptr<void> device) : device_(std::move(device)) {}

    // Music that both stages share plays on.
    void set_stage(const Stage& stage, const Manifest& manifest);
    void play(std::size_t sound, float volume);
    static void set_muted(bool muted);

private:
    struct Clip {
        explicit Clip(const std::filesystem::path& file);
        SoundBuffer buffer;
        std::uint64_t samples = 0;
    };

    std::shared_ptr<const Clip> load(const AssetName& name, const Manifest& manifest);

    std::shared_ptr<void> device_;
    FileCache<Clip> cache_;
    std::vector<std::shared_ptr<const Clip>> clips_;
    std::shared_ptr<const Clip> music_clip_;
    Sound music_;
    std::array<Sound, 16> voices_;
};

}  // namespace tickline::render
