#pragma once

#include <string>
#include <string_view>

namespace tickline {

// The HOST:PORT to which a redirect's `address` leads a client that got it from `server`. A server
// knows its neighbour's port but not how the world reaches their machine, so no host means that of
// `server`. So does loopback, unless the client is on that machine too.
std::string redirect_target(std::string_view address, std::string_view server, bool by_loopback);

}  // namespace tickline
