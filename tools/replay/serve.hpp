#pragma once

#include "tools/replay/excerpt.hpp"

namespace tickline {

inline constexpr std::uint16_t default_replay_page_port = 7781;

struct ShowArguments {
    ExcerptArguments excerpt;
    double speed = 1;
    bool loop = false;
    std::string listen = "127.0.0.1:7777";
    std::string web;
};

// Both run until SIGINT or SIGTERM.
int serve_file(const ShowArguments& arguments, const Games& games);
int serve_page(const ShowArguments& arguments, const Games& games);

}  // namespace tickline
