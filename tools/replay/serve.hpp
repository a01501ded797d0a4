#pragma once

#include "tools/replay/excerpt.hpp"

namespace tickline {

struct ShowArguments {
    ExcerptArguments excerpt;
    double speed = 1;
    bool loop = false;
    std::string listen = "127.0.0.1:7777";
};

// Runs until SIGINT or SIGTERM.
int serve_file(const ShowArguments& arguments, const Games& games);

}  // namespace tickline
