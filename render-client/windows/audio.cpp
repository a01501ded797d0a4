#include "render-client/audio.hpp"

#undef NOGDI  // XAudio2's header names a bitmap.
#include <xaudio2.h>
// It needs the types that the one above brings.
#include <mmsystem.h>

#include <SFML/Audio/InputSoundFile.hpp>

namespace tickline::render {
namespace {

// There is one device, as in SFML.
IXAudio2* engine = nullptr;
IXAudio2MasteringVoice* master = nullptr;

}  // namespace

std::shared_ptr<void> open_audio_device() {
    if (::waveOutGetNumDevs() == 0) return nullptr;  // Wine's XAudio2 crashes without a device.
    ::CoInitializeEx(nullptr, COINIT_MULTITHREADED);
    if (FAILED(::XAudio2Create(&engine, 0, XAUDIO2_DEFAULT_PROCESSOR))) return nullptr;
    std::shared_ptr<void> device{engine, [](IXAudio2* used) { used->Release(); }};
    return SUCCEEDED(engine->CreateMasteringVoice(&master)) ? device : nullptr;
}

void mute_audio_device(bool muted) {
    master->SetVolume(muted ? 0 : 1);
}

bool SoundBuffer::loadFromFile(const std::string& file) {
    sf::InputSoundFile input;
    if (!input.openFromFile(file)) return false;
    channels = static_cast<std::uint16_t>(input.getChannelCount());
    rate = input.getSampleRate();
    samples = std::make_shared<std::vector<std::int16_t>>(input.getSampleCount());
    return input.read(samples->data(), samples->size()) == samples->size();
}

void Sound::setBuffer(const SoundBuffer& buffer) {
    voice_.reset();
    buffer_ = buffer;
}

void Sound::setVolume(float percent) {
    percent_ = percent;
    if (voice_) voice_->SetVolume(percent / 100);
}

void Sound::play() {
    voice_.reset();
    if (!buffer_.samples) return;
    const auto frame_bytes = static_cast<WORD>(buffer_.channels * sizeof(std::int16_t));
    const WAVEFORMATEX format{.wFormatTag = WAVE_FORMAT_PCM,
                              .nChannels = buffer_.channels,
                              .nSamplesPerSec = buffer_.rate,
                              .nAvgBytesPerSec = buffer_.rate * frame_bytes,
                              .nBlockAlign = frame_bytes,
                              .wBitsPerSample = 16};
    IXAudio2SourceVoice* voice = nullptr;
    if (FAILED(engine->CreateSourceVoice(&voice, &format))) return;
    voice_.reset(voice, [](IXAudio2SourceVoice* used) { used->DestroyVoice(); });

    const XAUDIO2_BUFFER whole{
        .Flags = XAUDIO2_END_OF_STREAM,
        .AudioBytes = static_cast<UINT32>(buffer_.samples->size() * sizeof(std::int16_t)),
        .pAudioData = reinterpret_cast<const BYTE*>(buffer_.samples->data()),
        .LoopCount = loop_ ? XAUDIO2_LOOP_INFINITE : 0U};
    setVolume(percent_);
    voice->SubmitSourceBuffer(&whole);
    voice->Start();
}

Sound::Status Sound::getStatus() const {
    XAUDIO2_VOICE_STATE state{};
    if (voice_) voice_->GetState(&state);
    return state.BuffersQueued > 0 ? Playing : Stopped;
}

}  // namespace tickline::render
