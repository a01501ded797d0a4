#pragma once

#include "base/time.hpp"
#include "protocol/link.hpp"

namespace tickline {

// What one worker thread runs. Every call comes on that thread.
class Service : public LinkHandler {
public:
    // Does what is due and returns its next deadline, or `never`. It is called at every wake-up,
    // after the datagrams and the posted work, so it must be cheap when nothing is due.
    virtual Time advance(Time now) = 0;
    // The server is stopping: tell each link why and close it. The other calls go on for up to a
    // second, and a join that was on its way may still open.
    virtual void stop(Time now) = 0;

protected:
    ~Service() = default;
};

}  // namespace tickline
