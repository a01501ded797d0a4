#include "net/xdp/filter.hpp"

#include <bpf/bpf.h>
#include <fmt/format.h>
#include <linux/if_link.h>
#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/udp.h>

#include <cerrno>
#include <cstddef>
#include <map>
#include <system_error>

#include "net/xdp/frame.hpp"

namespace tickline::xdp {
namespace {

// The program is this short, and so the server's build needs no compiler for BPF.
class Assembler {
public:
    enum class Label { ipv6, udp, steered, pass };
    enum Register : std::uint8_t { r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, stack };

    void compute(int operation, Register to, int value) {
        emit(BPF_ALU64 | operation | BPF_K, to, r0, 0, value);
    }
    void compute(int operation, Register to, Register from) {
        emit(BPF_ALU64 | operation | BPF_X, to, from, 0, 0);
    }
    void load(int width, Register to, Register base, std::size_t offset) {
        emit(BPF_LDX | BPF_MEM | width, to, base, static_cast<int>(offset), 0);
    }
    void store_word(int stack_offset, Register from) {
        emit(BPF_STX | BPF_MEM | BPF_W, stack, from, stack_offset, 0);
    }
    void load_map(Register to, const Descriptor& map) {
        emit(BPF_LD | BPF_IMM | BPF_DW, to, Register{BPF_PSEUDO_MAP_FD}, 0, map.get());
        emit(0, r0, r0, 0, 0);
    }
    void jump_if(Register left, int test, int right, Label target) {
        jumps_.emplace(target, code_.size());
        emit(BPF_JMP | test | BPF_K, left, r0, 0, right);
    }
    void jump_if(Register left, int test, Register right, Label target) {
        jumps_.emplace(target, code_.size());
        emit(BPF_JMP | test | BPF_X, left, right, 0, 0);
    }
    void jump(Label target) { jump_if(r0, BPF_JA, 0, target); }
    void call(bpf_func_id helper) { emit(BPF_JMP | BPF_CALL, r0, r0, 0, helper); }
    void exit() { emit(BPF_JMP | BPF_EXIT, r0, r0, 0, 0); }

    // Jumps only go forward.
    void place(Label label) {
        for (auto [jump, end] = jumps_.equal_range(label); jump != end; ++jump) {
            code_[jump->second].off = static_cast<std::int16_t>(code_.size() - jump->second - 1);
        }
    }

    [[nodiscard]] const std::vector<bpf_insn>& code() const { return code_; }

private:
    void emit(int opcode, Register to, Register from, int offset, int value) {
        bpf_insn& instruction = code_.emplace_back();
        instruction.code = static_cast<std::uint8_t>(opcode);
        instruction.dst_reg = to & 0xFU;
        instruction.src_reg = from & 0xFU;
        instruction.off = static_cast<std::int16_t>(offset);
        instruction.imm = value;
    }

    std::vector<bpf_insn> code_;
    std::multimap<Label, std::size_t> jumps_;
};

// What the program keeps where. A call keeps r6 to r9.
using enum Assembler::Register;
using enum Assembler::Label;
constexpr auto scratch = r0, header = r2, frame_end = r3, context = r6, sender = r7, chosen = r8;
constexpr int destination_on_stack = -static_cast<int>(sizeof(Ip));

void pass_if_shorter(Assembler& a, std::size_t bytes) {
    a.compute(BPF_MOV, scratch, header);
    a.compute(BPF_ADD, scratch, static_cast<int>(bytes));
    a.jump_if(scratch, BPF_JGT, frame_end, pass);
}

void pass_unless_equal(Assembler& a, int width, std::size_t offset, int value) {
    a.load(width, scratch, header, offset);
    a.jump_if(scratch, BPF_JNE, value, pass);
}

// These two step over the IP header, and note the destination and a word of the sender's address.
void filter_ipv4(Assembler& a) {
    constexpr int version_4_without_options = 0x45;
    pass_if_shorter(a, ipv4_header_bytes);
    pass_unless_equal(a, BPF_B, 0, version_4_without_options);
    pass_unless_equal(a, BPF_B, offsetof(ip, ip_p), IPPROTO_UDP);
    a.load(BPF_H, scratch, header, offsetof(ip, ip_off));
    a.jump_if(scratch, BPF_JSET, htons(IP_MF | IP_OFFMASK), pass);
    const auto mapped = std::bit_cast<std::array<int, 4>>(Ip::v4(0, 0, 0, 0));
    for (std::size_t word = 0; word < 3; ++word) {
        a.compute(BPF_MOV, scratch, mapped[word]);
        a.store_word(destination_on_stack + static_cast<int>(4 * word), scratch);
    }
    a.load(BPF_W, scratch, header, offsetof(ip, ip_dst));
    a.store_word(destination_on_stack + 12, scratch);
    a.load(BPF_W, sender, header, offsetof(ip, ip_src));
    a.compute(BPF_ADD, header, int{ipv4_header_bytes});
}

void filter_ipv6(Assembler& a) {
    pass_if_shorter(a, ipv6_header_bytes);
    pass_unless_equal(a, BPF_B, offsetof(ip6_hdr, ip6_nxt), IPPROTO_UDP);
    for (std::size_t at = 0; at < sizeof(Ip); at += 4) {
        a.load(BPF_W, scratch, header, offsetof(ip6_hdr, ip6_dst) + at);
        a.store_word(destination_on_stack + static_cast<int>(at), scratch);
    }
    a.load(BPF_W, sender, header, offsetof(ip6_hdr, ip6_src) + 12);
    a.compute(BPF_ADD, header, int{ipv6_header_bytes});
}

// As the kernel's sockets do: by the connection id, or else by a hash of the sender, so that one
// client's hellos all reach one worker.
void choose_worker(Assembler& a, int workers) {
    constexpr int odd_multiplier = 0x2C1B'3C6D;
    a.load(BPF_B, chosen, header, udp_header_bytes);
    a.compute(BPF_XOR, chosen, int{sealed_bit});
    a.jump_if(chosen, BPF_JLT, workers, steered);
    a.load(BPF_H, chosen, header, offsetof(udphdr, source));
    a.compute(BPF_XOR, chosen, sender);
    a.compute(BPF_MUL, chosen, odd_multiplier);
    a.compute(BPF_RSH, chosen, 24);
    a.compute(BPF_MOD, chosen, workers);
    a.place(steered);
}

std::vector<bpf_insn> filter_program(std::uint16_t port, int workers, const Descriptor& addresses,
                                     const Descriptor& sockets) {
    Assembler a;
    a.compute(BPF_MOV, context, r1);
    a.load(BPF_W, header, context, offsetof(xdp_md, data));
    a.load(BPF_W, frame_end, context, offsetof(xdp_md, data_end));

    pass_if_shorter(a, ethernet_header_bytes);
    a.load(BPF_H, scratch, header, offsetof(ether_header, ether_type));
    a.compute(BPF_ADD, header, int{ethernet_header_bytes});
    a.jump_if(scratch, BPF_JEQ, htons(ETHERTYPE_IPV6), ipv6);
    a.jump_if(scratch, BPF_JNE, htons(ETHERTYPE_IP), pass);
    filter_ipv4(a);
    a.jump(udp);
    a.place(ipv6);
    filter_ipv6(a);

    a.place(udp);
    pass_if_shorter(a, udp_header_bytes + 1);
    pass_unless_equal(a, BPF_H, offsetof(udphdr, dest), htons(port));
    choose_worker(a, workers);

    // The same port at another address may be a container's, or pass through to another host.
    a.load_map(r1, addresses);
    a.compute(BPF_MOV, r2, stack);
    a.compute(BPF_ADD, r2, destination_on_stack);
    a.call(BPF_FUNC_map_lookup_elem);
    a.jump_if(r0, BPF_JEQ, 0, pass);

    a.load_map(r1, sockets);
    a.load(BPF_W, r2, context, offsetof(xdp_md, rx_queue_index));
    a.compute(BPF_MUL, r2, workers);
    a.compute(BPF_ADD, r2, chosen);
    a.compute(BPF_MOV, r3, int{XDP_PASS});  // If there is no such socket.
    a.call(BPF_FUNC_redirect_map);
    a.exit();

    a.place(pass);
    a.compute(BPF_MOV, r0, int{XDP_PASS});
    a.exit();
    return a.code();
}

int bpf_result(int result, const char* failure) {
    if (result >= 0) return result;
    if (errno == EPERM || errno == EACCES) {
        throw std::runtime_error(
            "not permitted; it takes root, or CAP_BPF, CAP_PERFMON, CAP_NET_ADMIN, CAP_NET_RAW and "
            "CAP_IPC_LOCK");
    }
    throw std::system_error(errno, std::generic_category(), failure);
}

Descriptor make_bpf_map(bpf_map_type type, std::uint32_t key_bytes, std::size_t entries) {
    return Descriptor{bpf_result(bpf_map_create(type, "tickline", key_bytes, sizeof(int),
                                                static_cast<std::uint32_t>(entries), nullptr),
                                 "this kernel has no AF_XDP")};
}

void put_in_bpf_map(const Descriptor& map, const void* key, int value) {
    bpf_result(bpf_map_update_elem(map.get(), key, &value, BPF_ANY), "cannot fill a BPF map");
}

// In the driver or not at all: the kernel's stand-in for drivers without XDP saves next to nothing.
Descriptor attach_to_driver(const Descriptor& program, const Interface& interface) {
    bpf_link_create_opts options{};
    options.sz = sizeof options;
    options.flags = XDP_FLAGS_DRV_MODE;
    const int link =
        bpf_link_create(program.get(), static_cast<int>(interface.index), BPF_XDP, &options);
    if (link < 0 && (errno == EBUSY || errno == EEXIST)) {
        throw std::runtime_error("it has an XDP program already; is another server using it?");
    }
    if (link < 0 && errno == EOPNOTSUPP) {
        throw std::runtime_error("its driver has no XDP, or none with its present settings");
    }
    return Descriptor{bpf_result(
        link, "XDP was refused; it takes Linux 5.10, and with most drivers an MTU of 1500")};
}

}  // namespace

Filter::Filter(const Interface& interface, std::uint16_t port, std::uint32_t workers)
    : workers_(workers),
      sockets_(make_bpf_map(BPF_MAP_TYPE_XSKMAP, sizeof(std::uint32_t),
                            std::size_t{interface.receive_queues} * workers)) {
    const Descriptor addresses =
        make_bpf_map(BPF_MAP_TYPE_HASH, sizeof(Ip), interface.addresses.size());
    for (const Ip& address : interface.addresses) put_in_bpf_map(addresses, &address, 1);

    const std::vector code = filter_program(port, static_cast<int>(workers), addresses, sockets_);
    const Descriptor program{bpf_result(
        bpf_prog_load(BPF_PROG_TYPE_XDP, "tickline", "", code.data(), code.size(), nullptr),
        "the kernel does not accept the XDP program")};
    link_ = attach_to_driver(program, interface);
}

void Filter::deliver_to(int socket, std::uint32_t queue, std::uint32_t worker) {
    const std::uint32_t key = (queue * workers_) + worker;
    put_in_bpf_map(sockets_, &key, socket);
}

}  // namespace tickline::xdp
