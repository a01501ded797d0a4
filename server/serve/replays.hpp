#pragma once

#include "server/serve/attachment.hpp"
#include "server/web/web_listener.hpp"

namespace tickline {

// Gives each round of a recorded room a link, and has the players' page answer it.
class ReplayLinks {
public:
    Option option();
    // These two are the steps of an Attachment. It has to outlive the server's rooms and the page.
    void configure(Configuration& config);
    void bind(const Serving& serving, WebOptions& web);
    void link_to(std::string page) { page_ = std::move(page); }

private:
    bool open_at_once_ = false;
    std::string page_;
    ReplayNamer namer_;  // Known once the data folder has given the key.
};

}  // namespace tickline
