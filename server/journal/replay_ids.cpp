#include "server/journal/replay_ids.hpp"

#include <sodium.h>

#include <algorithm>

#include "recording/film.hpp"
#include "server/journal/layout.hpp"

namespace tickline {
namespace {

constexpr std::size_t id_nonce_bytes = crypto_aead_chacha20poly1305_IETF_NPUBBYTES;
constexpr std::size_t id_tag_bytes = crypto_aead_chacha20poly1305_IETF_ABYTES;
constexpr std::size_t max_sealed_id_bytes = 96;
constexpr int id_letters = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

Bytes bytes_of_text(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

Digest keyed_hash(Bytes key, Bytes data) {
    Digest digest{};
    crypto_generichash(digest.data(), digest.size(), data.data(), data.size(), key.data(),
                       key.size());
    return digest;
}

std::uint32_t name_hash_of(std::string_view stem) {
    return static_cast<std::uint32_t>(hash_bytes(bytes_of_text(room_in_stem(stem))));
}

}  // namespace

ReplayClaim claim_to_replay(const RoomSpec& room, const GameType& game, std::uint32_t round,
                            std::uint64_t join_id) {
    return {static_cast<std::uint32_t>(hash_bytes(bytes_of_text(room_for_stem(room.name)))),
            room.seed, round, keeps_secrets(game) ? join_id : 0};
}

ReplayIds::ReplayIds(Bytes server_secret)
    : cipher_key_(keyed_hash(server_secret, bytes_of_text("replay id cipher"))),
      nonce_key_(keyed_hash(server_secret, bytes_of_text("replay id nonce"))) {}

// The nonce is a keyed hash of the claim, so two claims do not share one.
std::string ReplayIds::seal(const ReplayClaim& claim) const {
    const std::vector<std::uint8_t> plain = pack(claim);
    std::vector<std::uint8_t> sealed(id_nonce_bytes + plain.size() + id_tag_bytes);
    std::copy_n(keyed_hash(nonce_key_, plain).begin(), id_nonce_bytes, sealed.begin());
    crypto_aead_chacha20poly1305_ietf_encrypt(&sealed[id_nonce_bytes], nullptr, plain.data(),
                                              plain.size(), nullptr, 0, nullptr, sealed.data(),
                                              cipher_key_.data());
    std::array<char, 2 * max_sealed_id_bytes> id{};
    return sodium_bin2base64(id.data(), id.size(), sealed.data(), sealed.size(), id_letters);
}

std::optional<ReplayClaim> ReplayIds::open(std::string_view id) const {
    std::array<std::uint8_t, max_sealed_id_bytes> sealed{};
    std::size_t size = 0;
    if (id.empty() ||
        sodium_base642bin(sealed.data(), sealed.size(), id.data(), id.size(), nullptr, &size,
                          nullptr, id_letters) != 0 ||
        size <= id_nonce_bytes + id_tag_bytes) {
        return std::nullopt;
    }
    std::vector<std::uint8_t> plain(size - id_nonce_bytes - id_tag_bytes);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(
            plain.data(), nullptr, nullptr, &sealed[id_nonce_bytes], size - id_nonce_bytes, nullptr,
            0, sealed.data(), cipher_key_.data()) != 0) {
        return std::nullopt;
    }
    ReplayClaim claim;
    Unpacker{plain}(claim);
    return claim;
}

std::vector<RecordedPart> recorded_parts(Disk& disk, const ReplayClaim& claim) {
    std::vector<std::string> stems;
    for (const FolderEntry& day : disk.list(recordings_folder)) {
        if (!day.is_folder) continue;
        for (const FolderEntry& file : disk.list(std::string(recordings_folder) + '/' + day.name)) {
            std::optional<std::string> stem = recording_stem(file.name);
            if (stem && name_hash_of(*stem) == claim.name_hash) stems.push_back(*std::move(stem));
        }
    }
    std::ranges::sort(stems);
    std::vector<RecordedPart> parts;
    for (const std::string& stem : stems) {
        try {
            RecordedPart part{
                [&disk, path = recording_path(stem)]() -> std::unique_ptr<ByteSource> {
                    return disk.open(path, Disk::Access::read);
                }};
            if (part.header.seed == claim.seed) parts.push_back(std::move(part));
        } catch (const std::runtime_error&) {
            continue;  // Just begun, just deleted or damaged, and perhaps another room's.
        }
    }
    std::ranges::stable_sort(parts, {}, &RecordedPart::first_tick);
    return parts;
}

}  // namespace tickline
