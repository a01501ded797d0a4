#include "render-client/speaker.hpp"

#include <fmt/format.h>

#include <SFML/Audio/InputSoundFile.hpp>
#include <algorithm>
#include <cmath>

namespace tickline::render {
namespace {

constexpr std::uint64_t max_clip_samples = 10 * 60 * 48'000 * 2;  // Ten minutes in stereo.

}  // namespace

float cue_volume(const Cue& cue, const Scene& scene, const PlayerView& listener,
                 const Stage& stage) {
    if (cue.player == listener.slot) return 1;
    if (cue.player == no_slot) return 0.7F;
    const PlayerView* player = scene.player(cue.player);
    const Entity* source = player != nullptr ? scene.entity(player->entity) : nullptr;
    if (source == nullptr) return 0;
    const sf::Vector2f view{sf::Vector2u{stage.view_width, stage.view_height}};
    const float views_away = std::hypot(((source->position.x - listener.camera.x) / view.x) - 0.5F,
                                        ((source->position.y - listener.camera.y) / view.y) - 0.5F);
    return 0.35F * std::fmax(0.0F, 1 - views_away);
}

Speaker::Clip::Clip(const std::filesystem::path& file) {
    sf::InputSoundFile header;
    if (!std::filesystem::is_regular_file(file) || !header.openFromFile(file.string()) ||
        header.getSampleCount() > max_clip_samples || !buffer.loadFromFile(file.string())) {
        throw std::runtime_error(file.string() + " is missing, damaged or over ten minutes long");
    }
    samples = header.getSampleCount();
}

std::unique_ptr<Speaker> Speaker::open() {
    std::shared_ptr<void> device = open_audio_device();
    return device ? std::make_unique<Speaker>(std::move(device)) : nullptr;
}

std::shared_ptr<const Speaker::Clip> Speaker::load(const AssetName& name,
                                                   const Manifest& manifest) {
    const std::filesystem::path* file = look_up(manifest.sounds, name);
    try {
        return file != nullptr ? cache_.get(*file) : nullptr;
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "warning: {}\n", error.what());
        return nullptr;
    }
}

void Speaker::set_stage(const Stage& stage, const Manifest& manifest) {
    std::vector<std::shared_ptr<const Clip>> clips;
    clips.reserve(stage.sounds.size());
    std::uint64_t samples = 0;
    for (const AssetName& name : stage.sounds) {
        if (samples > max_clip_samples) {
            fmt::print(stderr, "warning: the sounds after the first ten minutes stay silent\n");
            break;
        }
        if (clips.emplace_back(load(name, manifest))) samples += clips.back()->samples;
    }
    clips_ = std::move(clips);

    auto music = load(stage.music, manifest);
    music_.setVolume(100 * std::fmin(std::fmax(stage.music_volume, 0.0F), 1.0F));
    if (music == music_clip_) return;
    music_.resetBuffer();
    music_clip_ = std::move(music);
    if (!music_clip_) return;
    music_.setBuffer(music_clip_->buffer);
    music_.setLoop(true);
    music_.play();
}

void Speaker::play(std::size_t sound, float volume) {
    if (sound >= clips_.size() || !clips_[sound] || volume <= 0) return;
    // In a crowd, a sound takes the voice of the softest one, if that is no louder than itself.
    const auto loudness = [](const Sound& voice) {
        return voice.getStatus() == Sound::Playing ? voice.getVolume() : 0;
    };
    Sound& voice = *std::ranges::min_element(voices_, {}, loudness);
    if (loudness(voice) > 100 * volume) return;
    voice.setBuffer(clips_[sound]->buffer);
    voice.setVolume(100 * volume);
    voice.play();
}

void Speaker::set_muted(bool muted) {
    mute_audio_device(muted);
}

}  // namespace tickline::render
