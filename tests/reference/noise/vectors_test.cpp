#include <nlohmann/json.hpp>

#include "protocol/channel/layout.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline::channel {
namespace {

using Buffer = std::vector<std::uint8_t>;

Buffer from_hex(const nlohmann::json& value) {
    const auto& text = value.get_ref<const std::string&>();
    Buffer bytes(text.size() / 2);
    REQUIRE(sodium_hex2bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, nullptr,
                           nullptr) == 0);
    return bytes;
}

KeyPair key_from_hex(const nlohmann::json& value) {
    return KeyPair::from_secret(read_as<SecretKey>(from_hex(value)).value());
}

}  // namespace

TEST_CASE("both ciphers reproduce the published Noise NX vectors") {
    const auto file =
        nlohmann::json::parse(test::read_file(test::reference_dir() / "noise/nx-vectors.json"));
    const auto& vector = file.at("vectors").at(GENERATE(0U, 1U));
    const Cipher cipher =
        vector["protocol_name"] == "Noise_NX_25519_AESGCM_SHA256" ? Cipher::aes : Cipher::chacha;
    if ((cipher_offer(true) & static_cast<std::uint8_t>(cipher)) == 0) {
        WARN("this processor has no AES");
        return;
    }
    const auto& messages = vector["messages"];
    const KeyPair client = key_from_hex(vector["init_ephemeral"]);
    const KeyPair server = key_from_hex(vector["resp_static"]);
    const Buffer prologue = from_hex(vector["init_prologue"]);
    const Buffer greeting = from_hex(messages[0]["payload"]);
    CHECK(read_as<PublicKey>(from_hex(messages[0]["ciphertext"])) == client.public_key);

    const NoiseOpening opening{cipher, prologue, client.public_key, greeting};
    const NoiseResponse response =
        noise_respond(opening, server, key_from_hex(vector["resp_ephemeral"]),
                      from_hex(messages[1]["payload"]))
            .value();
    CHECK(response.message == from_hex(messages[1]["ciphertext"]));

    const NoiseOutcome outcome = noise_finish(opening, client.secret_key, response.message).value();
    CHECK(outcome.payload == from_hex(messages[1]["payload"]));
    CHECK(outcome.server_key == server.public_key);
    CHECK(outcome.handshake_hash == read_as<PublicKey>(from_hex(vector["handshake_hash"])));

    REQUIRE(messages.size() == 6);
    for (std::size_t i = 2; i < messages.size(); ++i) {
        const bool to_server = i % 2 == 0;
        const Aead sealer{cipher, to_server ? outcome.keys.to_server : response.keys.to_client};
        const Aead opener{cipher, to_server ? response.keys.to_server : outcome.keys.to_client};
        const Buffer plain = from_hex(messages[i]["payload"]);
        Buffer sealed(plain.size() + tag_bytes);
        sealer.seal((i / 2) - 1, {}, plain, sealed.data());
        CHECK(sealed == from_hex(messages[i]["ciphertext"]));
        Buffer opened(plain.size());
        CHECK(opener.open((i / 2) - 1, {}, sealed, opened.data()));
        CHECK(opened == plain);
    }
}

}  // namespace tickline::channel
