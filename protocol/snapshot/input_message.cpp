#include "protocol/snapshot/input_message.hpp"

#include <limits>

#include "tickline/expect.hpp"

namespace tickline {
namespace {

constexpr unsigned input_epoch_bits = 15;
constexpr unsigned input_tick_bits = 16;
constexpr std::uint32_t every_ack = 0xFFFFFFFF;
constexpr Tick max_input_tick = Tick{1} << 60;  // Keeps sums of ticks from overflowing.

bool are_packed_inputs(Bytes bytes) {
    return !bytes.empty() && bytes[0] % 2 == 1;
}

void pack_runs(snapshot::BitWriter& out, const InputMessage& message) {
    unsigned used_buttons = 1;
    for (const InputMessage::Run& run : message.runs) used_buttons |= run.input.buttons;
    const auto button_bits = static_cast<unsigned>(std::bit_width(used_buttons));
    out.field(button_bits - 1, 4);
    out.number(static_cast<std::uint32_t>(message.axes), 0);
    Input later;
    for (const auto& [ticks, input] : message.runs) {
        out.number(ticks - 1U, 1);
        out.field(input.buttons, button_bits);
        for (std::size_t axis = 0; axis < message.axes; ++axis) {
            const auto change = static_cast<std::int16_t>(input.axes[axis] - later.axes[axis]);
            if (out.flag(change != 0)) out.signed_number(change, 3);
        }
        later = input;
    }
}

void unpack_runs(snapshot::BitReader& in, std::size_t count, InputMessage& message) {
    const auto button_bits = static_cast<unsigned>(in.field(4)) + 1;
    message.axes = in.number(0);
    in.require(count <= max_input_runs && message.axes <= max_axes);
    Input input;
    while (message.runs.size() < count && in.ok()) {
        const std::uint32_t further_ticks = in.number(1);
        in.require(further_ticks < std::numeric_limits<std::uint16_t>::max());
        input.buttons = static_cast<std::uint16_t>(in.field(button_bits));
        for (std::int16_t& value : std::span{input.axes}.first(message.axes)) {
            if (in.flag())
                value = static_cast<std::int16_t>(value + std::int64_t{in.signed_number(3)});
        }
        message.runs.push_back({static_cast<std::uint16_t>(further_ticks + 1), input});
    }
}

InputsRead unpack_inputs(Bytes bytes, Tick tick, InputMessage& message) {
    snapshot::BitReader in{bytes};
    in.flag();
    if (in.field(input_epoch_bits) != snapshot::low_bits(message.epoch, input_epoch_bits)) {
        return in.ok() ? InputsRead::other_epoch : InputsRead::malformed;
    }
    // The nearest tick that ends in these bits.
    message.ack_tick =
        tick + static_cast<std::int16_t>(static_cast<Tick>(in.field(input_tick_bits)) - tick);
    message.ack_bits = in.flag() ? static_cast<std::uint32_t>(in.field(32)) : every_ack;
    if (const std::size_t runs = in.number(1); runs != 0) {
        message.newest_tick = message.ack_tick + in.signed_number(4);
        if (in.flag()) message.view_hash = static_cast<std::uint32_t>(in.field(32));
        unpack_runs(in, runs, message);
    }
    return in.finished() ? InputsRead::current : InputsRead::malformed;
}

InputsRead copy_inputs(Bytes bytes, InputMessage& message) {
    const wire::Message* verified = verify_message(bytes);
    const wire::Inputs* table = verified != nullptr ? verified->body_as_Inputs() : nullptr;
    if (table == nullptr) return InputsRead::malformed;
    if (table->epoch() != message.epoch) return InputsRead::other_epoch;
    message.ack_tick = table->ack_tick();
    message.ack_bits = table->ack_bits();
    const flatbuffers::uoffset_t runs = table->runs() != nullptr ? table->runs()->size() : 0;
    if (runs == 0) return InputsRead::current;

    const flatbuffers::uoffset_t values = table->axes() != nullptr ? table->axes()->size() : 0;
    const flatbuffers::uoffset_t axes = values / runs;
    if (runs > max_input_runs || axes > max_axes || values % runs != 0)
        return InputsRead::malformed;
    message.newest_tick = table->newest_tick();
    message.axes = axes;
    message.view_hash = table->view_hash();
    for (flatbuffers::uoffset_t run = runs; run-- > 0;) {
        Input input{.buttons = table->runs()->Get(run)->buttons()};
        for (flatbuffers::uoffset_t axis = 0; axis < axes; ++axis) {
            input.axes[axis] = table->axes()->Get((run * axes) + axis);
        }
        message.runs.push_back({table->runs()->Get(run)->ticks(), input});
    }
    return InputsRead::current;
}

}  // namespace

Bytes pack_inputs(const InputMessage& message, snapshot::BitBuffer& buffer) {
    snapshot::BitWriter out{buffer.data()};
    out.flag(true);  // No FlatBuffer starts with an odd byte.
    out.field(snapshot::low_bits(message.epoch, input_epoch_bits), input_epoch_bits);
    out.field(static_cast<std::uint16_t>(message.ack_tick), input_tick_bits);
    if (out.flag(message.ack_bits != every_ack)) out.field(message.ack_bits, 32);
    out.number(static_cast<std::uint32_t>(message.runs.size()), 1);
    if (!message.runs.empty()) {
        out.signed_number(static_cast<std::int32_t>(message.newest_tick - message.ack_tick), 4);
        if (out.flag(message.view_hash != 0)) out.field(message.view_hash, 32);
        pack_runs(out, message);
    }
    expect(!out.overflowed(), "the inputs fit a message");
    return out.bytes();
}

bool is_input_message(Bytes bytes) {
    if (are_packed_inputs(bytes)) return true;
    const wire::Message* verified = verify_message(bytes);
    return verified != nullptr && verified->body_as_Inputs() != nullptr;
}

InputsRead read_inputs(Bytes bytes, std::uint32_t epoch, Tick tick, InputMessage& message) {
    message.runs.clear();
    message = {.epoch = epoch, .runs = std::move(message.runs)};
    const InputsRead read = are_packed_inputs(bytes) ? unpack_inputs(bytes, tick, message)
                                                     : copy_inputs(bytes, message);
    const bool plausible = message.newest_tick >= 0 && message.newest_tick < max_input_tick;
    return plausible ? read : InputsRead::malformed;
}

}  // namespace tickline
