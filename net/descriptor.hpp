#pragma once

#include <unistd.h>

#include <utility>

namespace tickline {

#ifdef _WIN32
void close_descriptor(int socket);
#else
inline void close_descriptor(int value) {
    ::close(value);
}
#endif

// Owns a POSIX file descriptor or, on Windows, a socket. Negative means none.
class Descriptor {
public:
    explicit Descriptor(int value = -1) : value_(value) {}
    ~Descriptor() {
        if (value_ >= 0) close_descriptor(value_);
    }
    Descriptor(Descriptor&& other) noexcept : value_(std::exchange(other.value_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(value_, other.value_);
        return *this;
    }

    [[nodiscard]] int get() const { return value_; }
    [[nodiscard]] int release() { return std::exchange(value_, -1); }

private:
    int value_;
};

}  // namespace tickline
