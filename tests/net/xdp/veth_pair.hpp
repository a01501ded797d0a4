#pragma once

#include <string>

#include "net/descriptor.hpp"

namespace tickline::test {

// Runs a script where this thread is, and gives its output. Throws if it fails.
std::string output_of(const std::string& script);

// Two new network namespaces, joined by nothing but a veth pair:
//   server0  192.0.2.1, fd00::1, fe80::1
//   client0  192.0.2.2, fd00::2, fe80::2
// Sockets and processes stay where the thread was when it made them. It begins at the server.
// Ends the program as skipped where the kernel or the privileges do not allow AF_XDP.
class VethPair {
public:
    explicit VethPair(int queues);

    void go_to_server() const;
    void go_to_client() const;

private:
    Descriptor client_;
    Descriptor server_;
};

}  // namespace tickline::test
