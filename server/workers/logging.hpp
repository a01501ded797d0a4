#pragma once

#include <cstdint>
#include <string>

namespace tickline {

struct LogOptions {
    bool json = false;
    std::string level = "info";  // debug, info, warning or error.
};

// Points spdlog's default logger at stderr for as long as it lives. A thread of its own does the
// writing, so a pipe that nobody reads stalls nothing else, and floods are cut short and counted.
class Logging {
public:
    // For routine lines, and again for warnings and errors, which the first kind cannot crowd out.
    static constexpr double burst_lines = 200;
    static constexpr double lines_per_second = 20;

    explicit Logging(const LogOptions& options);
    ~Logging();  // Writes what is left.
    Logging(const Logging&) = delete;
    Logging& operator=(const Logging&) = delete;
};

}  // namespace tickline
