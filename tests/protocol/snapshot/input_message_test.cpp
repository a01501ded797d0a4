#include "protocol/snapshot/input_message.hpp"

#include "tests/support/catch.hpp"
#include "tickline/math.hpp"

namespace tickline {
namespace {

const InputMessage sample_inputs{.epoch = 0x18003,
                                 .ack_tick = 0x2FFFE,
                                 .ack_bits = 0xFFFFFFFF,
                                 .runs = {{2, {0b101, {-3}}}, {5, {0b001, {-3}}}},
                                 .newest_tick = 0x30005,
                                 .axes = 1,
                                 .view_hash = 0x89ABCDEF};

std::vector<std::uint8_t> packed_inputs(const InputMessage& message) {
    snapshot::BitBuffer buffer{};
    const Bytes bytes = pack_inputs(message, buffer);
    return {bytes.begin(), bytes.end()};
}

wire::InputsT inputs_table(const InputMessage& message) {
    wire::InputsT table;
    table.epoch = message.epoch;
    table.ack_tick = message.ack_tick;
    table.ack_bits = message.ack_bits;
    table.newest_tick = message.newest_tick;
    table.view_hash = message.view_hash;
    for (auto run = message.runs.rbegin(); run != message.runs.rend(); ++run) {
        table.runs.emplace_back(run->ticks, run->input.buttons);
        std::copy_n(run->input.axes.begin(), message.axes, std::back_inserter(table.axes));
    }
    return table;
}

InputsRead verdict_on(Bytes bytes) {
    InputMessage ignored;
    return read_inputs(bytes, sample_inputs.epoch, 0x30001, ignored);
}

}  // namespace

TEST_CASE("packed inputs have the bytes that the manual describes") {
    CHECK(packed_inputs(sample_inputs) == std::vector<std::uint8_t>{0x07, 0x00, 0xFE, 0xFF, 0xA4,
                                                                    0x7F, 0x6F, 0x5E, 0x4D, 0x14,
                                                                    0xDD, 0xAB, 0x01});
}

TEST_CASE("packed inputs and a table of inputs read the same") {
    Random random{7};
    InputMessage read;
    for (int round = 0; round < 500; ++round) {
        const Tick tick = Tick{random.next()} + 40'000;
        InputMessage sent{.epoch = random.next(),
                          .ack_tick = tick - random.below(30'000),
                          .ack_bits = round % 2 == 0 ? random.next() : 0xFFFFFFFF};
        sent.runs.resize(random.below(33));
        if (!sent.runs.empty()) {
            sent.newest_tick = tick + random.below(200) - 100;
            sent.axes = random.below(max_axes + 1);
            sent.view_hash = round % 3 == 0 ? 0 : random.next();
        }
        const auto any_size = [&] { return random.next() >> (16 + random.below(16)); };
        for (auto& [ticks, input] : sent.runs) {
            ticks = static_cast<std::uint16_t>(any_size() | 1);
            input.buttons = static_cast<std::uint16_t>(any_size());
            for (std::int16_t& axis : std::span{input.axes}.first(sent.axes)) {
                axis = static_cast<std::int16_t>(any_size());
            }
        }
        for (const auto& bytes : {packed_inputs(sent), encode_message(inputs_table(sent))}) {
            REQUIRE(is_input_message(bytes));
            REQUIRE(read_inputs(bytes, sent.epoch + 1, tick, read) == InputsRead::other_epoch);
            REQUIRE(read_inputs(bytes, sent.epoch, tick, read) == InputsRead::current);
            REQUIRE(read == sent);
        }
    }
}

TEST_CASE("inputs that are cut short, padded or past a limit are malformed") {
    std::vector<std::uint8_t> bytes = packed_inputs(sample_inputs);
    REQUIRE(verdict_on(bytes) == InputsRead::current);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        CHECK(verdict_on(Bytes{bytes}.first(size)) == InputsRead::malformed);
    }
    bytes.push_back(0);
    CHECK(verdict_on(bytes) == InputsRead::malformed);

    InputMessage too_long = sample_inputs;
    too_long.runs.resize(max_input_runs + 1);
    InputMessage before_time = sample_inputs;
    before_time.newest_tick = -1;
    for (const InputMessage& message : {too_long, before_time}) {
        CHECK(verdict_on(packed_inputs(message)) == InputsRead::malformed);
        CHECK(verdict_on(encode_message(inputs_table(message))) == InputsRead::malformed);
    }
    wire::InputsT uneven = inputs_table(sample_inputs);
    uneven.axes.pop_back();
    CHECK(verdict_on(encode_message(uneven)) == InputsRead::malformed);
    CHECK_FALSE(is_input_message(encode_message(wire::LeaveT{})));
}

}  // namespace tickline
