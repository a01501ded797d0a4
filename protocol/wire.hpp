#pragma once

// The way into and out of FlatBuffers messages.

#include <string_view>
#include <vector>

#include "schemas/messages_generated.h"
#include "tickline/state.hpp"

namespace tickline {

// Null unless `bytes`, aligned to 8, are a well-formed message with a body. That says nothing of
// the meaning: any field may be absent, and enums, floats and text may hold anything.
const wire::Message* verify_message(Bytes bytes);

// An absent string is empty.
inline std::string_view view_of(const flatbuffers::String* text) {
    return text != nullptr ? std::string_view{text->c_str(), text->size()} : std::string_view{};
}

// The result lives in the builder.
template <class Table>
Bytes finish_message(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Table> body) {
    builder.Finish(wire::CreateMessage(builder, wire::BodyTraits<Table>::enum_value, body.Union()));
    return {builder.GetBufferPointer(), builder.GetSize()};
}

// For the rare messages, from their object form (wire::JoinT and so on).
template <class Object>
std::vector<std::uint8_t> encode_message(const Object& body) {
    flatbuffers::FlatBufferBuilder builder;
    const Bytes bytes = finish_message(builder, Object::TableType::Pack(builder, &body));
    return {bytes.begin(), bytes.end()};
}

}  // namespace tickline
