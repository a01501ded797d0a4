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

}  // namespace

float sine(float angle) {
    return wide_sine(angle);
}

float cosine(float angle) {
    return wide_sine(static_cast<double>(angle) + (wide_pi / 2));
}

}  // namespace tickline
