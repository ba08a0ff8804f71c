// Between JavaScript's values and the C API's. A cast would wrap a number that does not fit, and C
// would cut text at a zero, so each is checked here.
#pragma once
#include <emscripten/val.h>

#include <cmath>
#include <karst/karst.hpp>
#include <limits>

namespace karst::js {

using emscripten::val;

[[noreturn]] inline void refuse(const std::string& name, const std::string& wanted) {
    throw Failure(KARST_BAD_INPUT,
                  ("`" + name + "` is not " + wanted + "\n  fix: correct that argument").c_str());
}

template <class T = double>
T number(const val& value, const char* name) {
    if (!value.isNumber()) refuse(name, "a number");
    const auto given = value.as<double>();
    using Limits = std::numeric_limits<T>;
    if (std::is_integral_v<T> &&
        !(given == std::floor(given) && given >= Limits::lowest() && given <= Limits::max()))
        refuse(name, "a whole number from " + std::to_string(Limits::lowest()) + " to " +
                         std::to_string(Limits::max()));
    return static_cast<T>(given);
}

/// A property of some options.
template <class T = double>
T option(const val& options, const char* name, T otherwise = {}) {
    return options[name].isUndefined() ? otherwise : number<T>(options[name], name);
}

/// `bit`, if the property is set.
inline std::uint32_t flag(const val& options, const char* name, std::uint32_t bit) {
    return !options[name] ? 0 : bit;
}

template <class T = double, std::size_t Count = 3>
std::array<T, Count> numbers(const val& values, const char* name) {
    if (!values || values["length"] != val(Count))
        refuse(name, "an array of " + std::to_string(Count) + " numbers");
    std::array<T, Count> all{};
    for (std::size_t i = 0; i < Count; ++i) all[i] = number<T>(values[i], name);
    return all;
}

template <class T, std::size_t Count>
void read_into(T (&out)[Count], const val& values, const char* name) {
    std::ranges::copy(numbers<T, Count>(values, name), out);
}

inline Box box_of(const val& box) { return numbers<std::int32_t, 6>(box, "box"); }

inline std::string text(const val& value, const char* name) {
    if (!value.isString()) refuse(name, "text");
    auto bytes = value.as<std::string>();
    if (bytes.find('\0') != std::string::npos) refuse(name, "free of zero bytes");
    return bytes;
}

/// Its place among the words.
inline std::int32_t choice(const val& value, const char* name,
                           std::initializer_list<std::string_view> words) {
    const auto* found = std::ranges::find(words, text(value, name));
    if (found != words.end()) return static_cast<std::int32_t>(found - words.begin());
    std::string all;
    for (const std::string_view word : words) (all += all.empty() ? "one of: " : ", ") += word;
    refuse(name, all);
}

/// A typed array over Karst's memory, until that next grows.
template <class T>
val view_of(std::span<const T> items) {
    return val(emscripten::typed_memory_view(items.size(), items.data()));
}

/// A typed array with memory of its own.
template <class T>
val array_of(const T* items, std::size_t count) {
    return view_of<T>({items, count}).template call<val>("slice");
}
template <class T>
val array_of(const std::vector<T>& items) {
    return array_of(items.data(), items.size());
}

/// Of a typed array of just that type.
template <class T>
std::vector<T> vector_of(const val& array, const char* name) {
    const val type = view_of<T>({})["constructor"];
    if (!array.instanceof (type)) refuse(name, "a " + type["name"].as<std::string>());
    std::vector<T> items(number<std::uint32_t>(array["length"], name));
    view_of<T>(items).template call<void>("set", array);
    return items;
}

/// A typed array of one member of each struct, converted to `As` if that is given.
template <class As = void, class Struct, class Member>
val column(std::span<const Struct> structs, Member Struct::*member) {
    using Part = std::remove_extent_t<Member>;
    constexpr std::size_t parts = std::max<std::size_t>(std::extent_v<Member>, 1);
    using Out = std::conditional_t<std::is_void_v<As>, Part, As>;
    std::vector<Out> all(structs.size() * parts);
    Out* out = all.data();
    for (const Struct& one : structs) {
        for (const Part part : std::span(reinterpret_cast<const Part*>(&(one.*member)), parts))
            *out++ = static_cast<Out>(part);
    }
    return array_of(all);
}

/// A plain array.
val list_of(const auto& items, auto convert) {
    val list = val::array();
    for (const auto& item : items) list.call<void>("push", convert(item));
    return list;
}
val list_of(const auto& items) {
    return list_of(items, [](const auto& item) { return val(item); });
}

/// A plain object, of names and values in turn.
inline val object_of() { return val::object(); }
val object_of(const char* name, const auto& value, const auto&... others) {
    val object = object_of(others...);
    if constexpr (std::is_array_v<std::remove_cvref_t<decltype(value)>>)
        object.set(name, list_of(value));
    else
        object.set(name, value);
    return object;
}

}  // namespace karst::js
