#pragma once

// Sound and SoundBuffer are SFML's, but for Windows, where SFML would need OpenAL installed.

#include <memory>

#ifdef _WIN32
#include "render-client/windows/sound.hpp"
#else
#include <SFML/Audio/Sound.hpp>
#include <SFML/Audio/SoundBuffer.hpp>
#endif

namespace tickline::render {

#ifndef _WIN32
using sf::Sound;
using sf::SoundBuffer;
#endif

// Null if there is none. Keep it for as long as any Sound.
[[nodiscard]] std::shared_ptr<void> open_audio_device();
void mute_audio_device(bool muted);

}  // namespace tickline::render
