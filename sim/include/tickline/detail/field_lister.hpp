#pragma once

// Walks a state as StateWriter does, and names each number for people.

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tickline/state.hpp"

namespace tickline {

struct Field {
    std::string path;  // Such as "players[2].position.x". A field without a name has its number.
    std::variant<bool, std::int64_t, std::uint64_t, float, double, std::string> value;
};

class FieldLister {
public:
    template <class... Fields>
    void operator()(const Fields&... fields) {
        ((enter_field(), list(fields), leave()), ...);
    }

    template <class T>
    void list(const T& value) {
        if constexpr (std::is_enum_v<T>) {
            list(static_cast<std::underlying_type_t<T>>(value));
        } else if constexpr (std::is_same_v<T, bool> || std::is_floating_point_v<T>) {
            add(value);
        } else if constexpr (std::is_integral_v<T>) {
            add(std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{value});
        } else if constexpr (requires(T& other) { other.fields(*this); }) {
            if constexpr (requires { T::field_names(); }) levels_.back().names = T::field_names();
            const_cast<T&>(value).fields(*this);
        } else {
            StateWriter saved;
            saved(value);
            add(saved.hash());
        }
    }
    void list(const std::string& text) { add(text); }
    template <class T, std::size_t Size>
    void list(const std::array<T, Size>& items) {
        list_items(items);
    }
    template <class T>
    void list(const std::vector<T>& items) {
        enter(".size");
        add(std::uint64_t{items.size()});
        leave();
        list_items(items);
    }

    std::vector<Field> take() { return std::move(fields_); }

private:
    struct Level {
        std::size_t path_size = 0;    // Before it was entered.
        std::string_view names = {};  // Of the fields still to come, with commas between them.
        std::size_t count = 0;
    };

    void list_items(const auto& items) {
        for (std::size_t i = 0; i < items.size(); ++i) {
            enter_item(i);
            list(items[i]);
            leave();
        }
    }
    void enter(std::string_view step);
    void enter_field();
    void enter_item(std::size_t index);
    void leave();
    void add(decltype(Field::value) value);

    std::string path_;
    std::vector<Level> levels_{1};
    std::vector<Field> fields_;
};

}  // namespace tickline
