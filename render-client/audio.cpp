#include "render-client/audio.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <SFML/Audio/Listener.hpp>
#include <SFML/System/Err.hpp>
#include <sstream>

namespace tickline::render {
namespace {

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

std::shared_ptr<void> open_audio_device() {
    const CapturedComplaints complaints;
    auto user =
        std::make_shared<SoundBuffer>();  // SFML keeps the device for as long as it has one.
    if (complaints.any()) user.reset();
    return user;
}

void mute_audio_device(bool muted) {
    sf::Listener::setGlobalVolume(muted ? 0 : 100);
}

}  // namespace tickline::render
