#pragma once

// What Speaker uses of SFML's two classes, by their names, on XAudio2.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

struct IXAudio2SourceVoice;

namespace tickline::render {

struct SoundBuffer {
    bool loadFromFile(const std::string& file);

    std::shared_ptr<std::vector<std::int16_t>> samples;  // A voice may outlive the buffer.
    std::uint16_t channels = 0;
    std::uint32_t rate = 0;
};

class Sound {
public:
    enum Status { Stopped, Playing };

    void setBuffer(const SoundBuffer& buffer);
    void resetBuffer() { setBuffer({}); }
    void setLoop(bool loop) { loop_ = loop; }
    void setVolume(float percent);
    void play();
    [[nodiscard]] float getVolume() const { return percent_; }
    [[nodiscard]] Status getStatus() const;

private:
    SoundBuffer buffer_;
    std::shared_ptr<IXAudio2SourceVoice> voice_;  // Reads buffer_, and so goes first.
    float percent_ = 100;
    bool loop_ = false;
};

}  // namespace tickline::render
