#include "tickline/math.hpp"

#include <array>
#include <cmath>

namespace tickline {
namespace {

constexpr double wide_pi = std::numbers::pi;

// The Taylor series to the 15th power, after folding the angle into a quarter turn either way.
// Its error there is far below the last bit of a float.
float wide_sine(double angle) {
    constexpr std::array highest_first{
        -1.0 / 1307674368000.0, 1.0 / 6227020800.0, -1.0 / 39916800.0, 1.0 / 362880.0,
        -1.0 / 5040.0,          1.0 / 120.0,        -1.0 / 6.0,        1.0};
    double z = angle - (std::floor((angle / (2 * wide_pi)) + 0.5) * (2 * wide_pi));
    if (z > wide_pi / 2) {
        z = wide_pi - z;
    } else if (z < -wide_pi / 2) {
        z = -wide_pi - z;
    }
    double sum = 0;
    for (const double coefficient : highest_first) sum = (sum * (z * z)) + coefficient;
    return static_cast<float>(z * sum);
}

// For a ratio from 0 to 1. Two halvings of the angle leave a ratio below 0.2, where the Taylor
// series to the 13th power is far more exact than a float.
double wide_arc_tangent(double ratio) {
    for (int halving = 0; halving < 2; ++halving) ratio /= 1 + std::sqrt(1 + (ratio * ratio));
    double sum = 0;
    for (int power = 13; power > 0; power -= 2) sum = (1.0 / power) - (sum * (ratio * ratio));
    return 4 * ratio * sum;
}

}  // namespace

float sine(float angle) {
    return wide_sine(angle);
}

float cosine(float angle) {
    return wide_sine(static_cast<double>(angle) + (wide_pi / 2));
}

float arc_tangent(float y, float x) {
    const double across = std::abs(x);
    const double down = std::abs(y);
    if (across == 0 && down == 0) return 0;
    double angle = down <= across ? wide_arc_tangent(down / across)
                                  : (wide_pi / 2) - wide_arc_tangent(across / down);
    if (x < 0) angle = wide_pi - angle;
    return static_cast<float>(y < 0 ? -angle : angle);
}

float Point::length() const {
    return std::sqrt(dot(*this));
}

}  // namespace tickline
