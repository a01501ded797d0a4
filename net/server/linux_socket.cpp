#include <linux/filter.h>
#include <linux/sock_diag.h>

#include <array>
#include <cerrno>
#include <utility>

#include "net/posix.hpp"
#include "net/server/linux_socket.hpp"
#include "net/socket_address.hpp"

namespace tickline::udp {
namespace {

bool is_wildcard(const Ip& ip) {
    return ip == Ip{} || ip == Ip::v4(0, 0, 0, 0);
}

// What one mmsghdr points to.
struct Envelope {
    iovec payload{};
    SocketAddress address{};
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo))> control{};
};

template <class Info>
Info read_control(const cmsghdr& control) {
    Info info{};
    std::memcpy(&info, CMSG_DATA(&control), sizeof info);
    return info;
}

template <class Info>
void write_control(msghdr& header, int level, int type, const Info& info) {
    header.msg_controllen = CMSG_SPACE(sizeof info);
    auto* control = static_cast<cmsghdr*>(header.msg_control);
    control->cmsg_len = CMSG_LEN(sizeof info);
    control->cmsg_level = level;
    control->cmsg_type = type;
    std::memcpy(CMSG_DATA(control), &info, sizeof info);
}

Ip address_asked(const msghdr& header) {
    const cmsghdr* control = CMSG_FIRSTHDR(&header);
    if (control == nullptr) return {};
    if (control->cmsg_level == IPPROTO_IP) {
        return to_ip(read_control<in_pktinfo>(*control).ipi_spec_dst);
    }
    return to_ip(read_control<in6_pktinfo>(*control).ipi6_addr);
}

void answer_from(msghdr& header, const Ip& local) {
    if (local == Ip{}) {
        header.msg_controllen = 0;
    } else if (local.is_v4()) {
        in_pktinfo info{};
        std::memcpy(&info.ipi_spec_dst, &local.bytes[v4_at], sizeof(in_addr));
        write_control(header, IPPROTO_IP, IP_PKTINFO, info);
    } else {
        in6_pktinfo info{};
        std::memcpy(&info.ipi6_addr, local.bytes.data(), sizeof(in6_addr));
        write_control(header, IPPROTO_IPV6, IPV6_PKTINFO, info);
    }
}

class LinuxSocket final : public ServerSocket {
public:
    LinuxSocket(Descriptor bound, const Ip& ip)
        : socket_(std::move(bound)),
          family_(family_of(ip)),
          control_bytes_(is_wildcard(ip) ? sizeof(Envelope::control) : 0) {
        for (std::size_t i = 0; i < batch_size; ++i) {
            in_[i].payload = {in_buffers_[i].bytes.data(), max_datagram_bytes};
            point_at(in_headers_[i].msg_hdr, in_[i]);
            point_at(out_headers_[i].msg_hdr, out_[i]);
        }
    }

    Batch receive() override {
        const int received = ::recvmmsg(socket_.get(), in_headers_.data(), batch_size, 0, nullptr);
        if (received < 0) {
            const bool failed = errno != EAGAIN;
            if (failed) counters().receive_errors.add();
            return {{}, failed};
        }
        std::size_t count = 0;
        for (std::size_t i = 0; i < static_cast<std::size_t>(received); ++i) {
            msghdr& header = in_headers_[i].msg_hdr;
            if ((header.msg_flags & MSG_TRUNC) != 0) {
                counters().oversized.add();
            } else {
                const SocketAddress& from = in_[i].address;
                datagrams_[count++] = {{in_buffers_[i].bytes.data(), in_headers_[i].msg_len},
                                       {to_address(from), address_asked(header), scope_of(from)}};
            }
            header.msg_controllen = control_bytes_;
        }
        return {{datagrams_.data(), count}, received == static_cast<int>(batch_size)};
    }

    DatagramBuffer buffer() override {
        return DatagramBuffer{&out_bytes_[out_used_], max_datagram_bytes};
    }

    void commit(std::size_t size, const Route& route) override {
        // Given a plain IPv4 address, an IPv6 socket goes straight to the IPv4 path.
        const int family = family_of(route.remote.ip);
        out_[out_count_].payload = {&out_bytes_[out_used_], size};
        out_[out_count_].address = to_socket_address(route.remote, family, route.scope);
        msghdr& header = out_headers_[out_count_].msg_hdr;
        header.msg_namelen = address_size(family);
        answer_from(header, route.local);
        out_used_ += size;
        if (++out_count_ == batch_size) flush();
    }

    void flush() override {
        for (std::size_t next = 0; next < out_count_;) {
            const int sent = ::sendmmsg(socket_.get(), &out_headers_[next],
                                        static_cast<unsigned>(out_count_ - next), 0);
            // A batch stops at the first datagram that fails, which must not hold up the others.
            if (sent <= 0) counters().send_errors.add();
            next += sent <= 0 ? 1 : static_cast<std::size_t>(sent);
        }
        out_count_ = 0;
        out_used_ = 0;
    }

    [[nodiscard]] int native_handle() const override { return socket_.get(); }

    [[nodiscard]] Address local_address() const override { return bound_address(socket_.get()); }

    [[nodiscard]] std::size_t receive_buffer_bytes() const override {
        int bytes = 0;
        socklen_t size = sizeof bytes;
        ::getsockopt(socket_.get(), SOL_SOCKET, SO_RCVBUF, &bytes, &size);
        return static_cast<std::size_t>(bytes);
    }

    // Asked for now and then: SO_RXQ_OVFL would add a control message to every datagram.
    [[nodiscard]] std::uint64_t kernel_drops() const override {
        std::array<std::uint32_t, SK_MEMINFO_VARS> figures{};
        socklen_t size = sizeof figures;
        ::getsockopt(socket_.get(), SOL_SOCKET, SO_MEMINFO, figures.data(), &size);
        return figures[SK_MEMINFO_DROPS];
    }

private:
    struct alignas(64) Buffer {
        std::array<std::uint8_t, max_datagram_bytes> bytes;
    };

    void point_at(msghdr& header, Envelope& envelope) const {
        header.msg_name = &envelope.address;
        header.msg_namelen = address_size(family_);
        header.msg_iov = &envelope.payload;
        header.msg_iovlen = 1;
        header.msg_control = envelope.control.data();
        header.msg_controllen = control_bytes_;
    }

    std::array<Buffer, batch_size> in_buffers_{};
    std::array<Envelope, batch_size> in_{};
    std::array<mmsghdr, batch_size> in_headers_{};
    std::array<Datagram, batch_size> datagrams_{};

    // Packed end to end, so that a batch of snapshots touches few cache lines.
    std::array<std::uint8_t, batch_size * max_datagram_bytes> out_bytes_{};
    std::array<Envelope, batch_size> out_{};
    std::array<mmsghdr, batch_size> out_headers_{};
    std::size_t out_count_ = 0;
    std::size_t out_used_ = 0;

    Descriptor socket_;
    int family_;
    std::size_t control_bytes_;
};

Descriptor open_linux_listener(const ListenOptions& options) {
    Descriptor socket = open_listener(options.address, options.receive_buffer_bytes);
    if (is_wildcard(options.address.ip)) {
        if (options.address.ip.is_v4()) {
            set_option(socket, IPPROTO_IP, IP_PKTINFO, 1);
        } else {
            set_option(socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
        }
    }
    // Never fragment, as QUIC does at this size. The kernel then need not make up an IP id for each
    // datagram, and a forged ICMP message cannot shrink the path.
    set_option(socket, IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_PROBE);
    return socket;
}

// The program sees the UDP payload and returns a socket's index. For a datagram that is not sealed
// that is out of range, and the kernel hashes the sender's address instead, so that one client's
// hellos all reach one worker.
void steer_by_connection_id(const Descriptor& socket) {
    std::array<sock_filter, 3> code{{
        {BPF_LD | BPF_B | BPF_ABS, 0, 0, 0},
        {BPF_ALU | BPF_XOR | BPF_K, 0, 0, sealed_bit},
        {BPF_RET | BPF_A, 0, 0, 0},
    }};
    const sock_fprog program{code.size(), code.data()};
    if (::setsockopt(socket.get(), SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF, &program,
                     sizeof program) != 0) {
        throw_errno("cannot steer datagrams to threads");
    }
}

}  // namespace

std::vector<std::unique_ptr<ServerSocket>> listen_linux(const ListenOptions& options) {
    // The first socket allows sharing only once it is bound. Were it set before, a second server
    // would quietly join this one's group and take some of its clients.
    std::vector<Descriptor> group;
    bind_socket(group.emplace_back(open_linux_listener(options)), options.address);
    if (options.count > 1) {
        const Address shared = bound_address(group.front().get());
        set_option(group.front(), SOL_SOCKET, SO_REUSEPORT, 1);
        while (group.size() < options.count) {
            set_option(group.emplace_back(open_linux_listener(options)), SOL_SOCKET, SO_REUSEPORT,
                       1);
            bind_socket(group.back(), shared);
        }
        steer_by_connection_id(group.front());
    }
    std::vector<std::unique_ptr<ServerSocket>> sockets;
    sockets.reserve(group.size());
    for (Descriptor& socket : group) {
        sockets.push_back(std::make_unique<LinuxSocket>(std::move(socket), options.address.ip));
    }
    return sockets;
}

}  // namespace tickline::udp
