#pragma once

// Arithmetic that gives the same bits on every machine. The standard library's trigonometry and
// random distributions do not; its sqrt, floor and fmod do.

#include <cstdint>
#include <numbers>

#include "tickline/state.hpp"

namespace tickline {

inline constexpr float pi = std::numbers::pi_v<float>;

// Radians.
float sine(float angle);
float cosine(float angle);
float arc_tangent(float y, float x);  // Like atan2: from -pi to pi, and 0 at the origin.

constexpr float to_radians(float degrees) {
    return (degrees * pi) / 180;
}

constexpr float to_degrees(float radians) {
    return (radians * 180) / pi;
}

// A position or a velocity, in pixels; x grows to the right and y downward.
struct Point {
    float x = 0;
    float y = 0;

    [[nodiscard]] float length() const;
    [[nodiscard]] constexpr float dot(Point other) const { return (x * other.x) + (y * other.y); }

    friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
    constexpr Point& operator+=(Point other) { return *this = *this + other; }
    constexpr Point& operator-=(Point other) { return *this = *this - other; }
    bool operator==(const Point&) const = default;
    TICKLINE_FIELDS(x, y)
};

// Marsaglia's xorshift32.
class Random {
public:
    constexpr explicit Random(std::uint32_t seed = 0) : state_(seed != 0 ? seed : 0x9E3779B9) {}

    constexpr std::uint32_t next() {
        state_ ^= state_ << 13;
        state_ ^= state_ >> 17;
        state_ ^= state_ << 5;
        return state_;
    }
    // From 0 to 1, both included.
    constexpr float unit() { return static_cast<float>(next() >> 8) / 16777215.0F; }
    // From 0 to count - 1.
    constexpr std::uint32_t below(std::uint32_t count) {
        return static_cast<std::uint32_t>((std::uint64_t{next()} * count) >> 32);
    }

    bool operator==(const Random&) const = default;
    void fields(auto& visit) { visit(state_); }

private:
    std::uint32_t state_;
};

}  // namespace tickline
