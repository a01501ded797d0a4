#pragma once

#include "base/cli/command.hpp"
#include "server/admin/api.hpp"
#include "server/serve/announcement.hpp"
#include "server/serve/configuration.hpp"

namespace tickline {

// The parts of a server that an attachment works with.
struct Serving {
    const Configuration& config;
    Server& server;
    Api& api;  // Its `self` is how players reach this server.
    Announcement& announcement;
};

// An optional part of `serve`, with settings of its own. The steps come in this order, on the main
// thread. Any up to start() may throw a message for the user.
class Attachment {
public:
    virtual ~Attachment() = default;

    virtual std::vector<Option> options() = 0;
    // Checks its settings, before anything is touched.
    virtual void configure(Configuration& /*config*/) {}
    // The data folder is open, and the server is about to be made.
    virtual void prepare(Configuration& /*config*/, JournalStore& /*store*/) {}
    // Binds ports. No room has been recovered yet and no thread runs.
    virtual void bind(const Serving& serving) = 0;
    // The rooms run.
    virtual void start(const Serving& serving, const Recovered& recovered) = 0;
    // A signal asks for the end. The rooms run on for as long as this takes.
    virtual void wind_down(const Serving& /*serving*/, int /*signal*/) {}
    // Stops calling into the rooms, which still run. This and release() also follow a start that
    // failed at any step.
    virtual void detach() {}
    // The rooms have stopped. Lets go of all that refers to the server.
    virtual void release() {}
};

}  // namespace tickline
