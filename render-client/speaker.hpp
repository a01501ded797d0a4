#pragma once

#include <SFML/Audio/Sound.hpp>
#include <SFML/Audio/SoundBuffer.hpp>
#include <array>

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

    // Music that both stages share plays on.
    void set_stage(const Stage& stage, const Manifest& manifest);
    void play(std::size_t sound, float volume);
    static void set_muted(bool muted);

private:
    struct Clip {
        explicit Clip(const std::filesystem::path& file);
        sf::SoundBuffer buffer;
    };

    std::shared_ptr<const Clip> load(const AssetName& name, const Manifest& manifest);

    FileCache<Clip> cache_;
    std::vector<std::shared_ptr<const Clip>> clips_;
    std::shared_ptr<const Clip> music_clip_;
    sf::Sound music_;
    std::array<sf::Sound, 16> voices_;
};

}  // namespace tickline::render
