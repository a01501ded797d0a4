#include "render-client/speaker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <SFML/Audio/InputSoundFile.hpp>
#include <SFML/Audio/Listener.hpp>
#include <SFML/System/Err.hpp>
#include <algorithm>
#include <cmath>
#include <sstream>

namespace tickline::render {
namespace {

constexpr std::uint64_t max_clip_samples = 10 * 60 * 48'000 * 2;  // Ten minutes in stereo.

// SFML tells of a missing device only on its error stream, and ALSA fills the terminal about it.
class CapturedComplaints {
public:
    CapturedComplaints() {
        const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
        ::dup2(nowhere, STDERR_FILENO);
        ::close(nowhere);
    }
    ~CapturedComplaints() {
        sf::err().rdbuf(previous_);
        ::dup2(terminal_, STDERR_FILENO);
        ::close(terminal_);
    }
    CapturedComplaints(const CapturedComplaints&) = delete;
    CapturedComplaints& operator=(const CapturedComplaints&) = delete;

    [[nodiscard]] bool any() const { return !text_.str().empty(); }

private:
    std::stringbuf text_;
    std::streambuf* previous_ = sf::err().rdbuf(&text_);
    int terminal_ = ::dup(STDERR_FILENO);
};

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
}

std::unique_ptr<Speaker> Speaker::open() {
    const CapturedComplaints complaints;
    auto speaker = std::make_unique<Speaker>();
    if (complaints.any()) speaker.reset();
    return speaker;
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
    for (const AssetName& name : stage.sounds) clips.push_back(load(name, manifest));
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
    const auto loudness = [](const sf::Sound& voice) {
        return voice.getStatus() == sf::Sound::Playing ? voice.getVolume() : 0;
    };
    sf::Sound& voice = *std::ranges::min_element(voices_, {}, loudness);
    if (loudness(voice) > 100 * volume) return;
    voice.setBuffer(clips_[sound]->buffer);
    voice.setVolume(100 * volume);
    voice.play();
}

void Speaker::set_muted(bool muted) {
    sf::Listener::setGlobalVolume(muted ? 0 : 100);
}

}  // namespace tickline::render
