// Godot's values, through its C interface. All else in the add-on talks to the engine with these.
#pragma once
#include <gdextension_interface.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace karst::godot {

/// Set once, before anything else here is used.
inline GDExtensionInterfaceGetProcAddress find_function = nullptr;

/// The interface's function of that type and name, which is looked up once.
#define KARST_GODOT(Type, name)                                                 \
    [] {                                                                        \
        static const auto looked_up =                                           \
            reinterpret_cast<GDExtensionInterface##Type>(find_function(#name)); \
        return looked_up;                                                       \
    }()

/// As in Godot's usual build, with single precision.
using Vector2 = std::array<float, 2>;
using Vector3 = std::array<float, 3>;
using Vector3i = std::array<std::int32_t, 3>;
struct Aabb {
    Vector3 position, size;
};

/// Throws the Failure of a bad argument.
[[noreturn]] void refuse(const std::string& cause, const std::string& remedy);

class StringName {
public:
    StringName(const char* text);
    ~StringName();
    StringName(const StringName&) = delete;
    StringName& operator=(const StringName&) = delete;

    [[nodiscard]] void* get() const { return static_cast<void*>(&handle_); }

private:
    mutable void* handle_ = nullptr;
};

template <class T>
inline constexpr GDExtensionVariantType plain_type =
    std::same_as<T, bool>           ? GDEXTENSION_VARIANT_TYPE_BOOL
    : std::same_as<T, std::int64_t> ? GDEXTENSION_VARIANT_TYPE_INT
    : std::same_as<T, double>       ? GDEXTENSION_VARIANT_TYPE_FLOAT
    : std::same_as<T, Vector2>      ? GDEXTENSION_VARIANT_TYPE_VECTOR2
    : std::same_as<T, Vector3>      ? GDEXTENSION_VARIANT_TYPE_VECTOR3
    : std::same_as<T, Vector3i>     ? GDEXTENSION_VARIANT_TYPE_VECTOR3I
    : std::same_as<T, Aabb>         ? GDEXTENSION_VARIANT_TYPE_AABB
                                    : GDEXTENSION_VARIANT_TYPE_NIL;

template <class Item>
inline constexpr GDExtensionVariantType packed_type =
    std::same_as<Item, std::uint8_t>   ? GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY
    : std::same_as<Item, std::int32_t> ? GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY
    : std::same_as<Item, float>        ? GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY
    : std::same_as<Item, double>       ? GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT64_ARRAY
    : std::same_as<Item, Vector2>      ? GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY
    : std::same_as<Item, Vector3>      ? GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY
                                       : GDEXTENSION_VARIANT_TYPE_NIL;

/// Any thread may make one. Copies of an array or a dictionary share it, as in GDScript. Reading
/// one as a type that it is not throws a Failure.
class Variant {
public:
    Variant() = default;
    Variant(const Variant& other);
    Variant(Variant&& other) noexcept { bytes_.swap(other.bytes_); }
    Variant& operator=(Variant other) noexcept {
        bytes_.swap(other.bytes_);
        return *this;
    }
    ~Variant();

    template <class T>
    requires(plain_type<T> != GDEXTENSION_VARIANT_TYPE_NIL) Variant(T value)
        : Variant(plain_type<T>, &value) {}
    Variant(std::int32_t value) : Variant(std::int64_t{value}) {}
    Variant(std::uint32_t value) : Variant(std::int64_t{value}) {}
    Variant(float value) : Variant(double{value}) {}
    Variant(const char* text);
    Variant(const std::string& text) : Variant(text.c_str()) {}
    explicit Variant(const StringName& name)
        : Variant(GDEXTENSION_VARIANT_TYPE_STRING_NAME, name.get()) {}
    [[nodiscard]] static Variant object(GDExtensionObjectPtr object) {
        return {GDEXTENSION_VARIANT_TYPE_OBJECT, static_cast<void*>(&object)};
    }
    [[nodiscard]] static Variant array() { return empty(GDEXTENSION_VARIANT_TYPE_ARRAY); }
    [[nodiscard]] static Variant dictionary(
        std::initializer_list<std::pair<const char*, Variant>> entries = {});

    /// A packed array of so many zeros.
    template <class Item>
    [[nodiscard]] static Variant zeros(std::size_t count) {
        return sized(packed_type<Item>, count);
    }
    template <class Item, class Range>
    [[nodiscard]] static Variant packed(const Range& items) {
        Variant made = zeros<Item>(std::size(items));
        std::ranges::copy(items, made.items_to_write<Item>().begin());
        return made;
    }

    [[nodiscard]] GDExtensionVariantType type() const;
    [[nodiscard]] bool is_nil() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }

    template <class T>
    [[nodiscard]] T as() const {
        return *static_cast<const T*>(inside(plain_type<T>));
    }
    /// Of an int or a float.
    [[nodiscard]] double number() const;
    [[nodiscard]] std::int32_t int32() const;
    /// Of a String or a StringName.
    [[nodiscard]] std::string text() const;
    /// They last while this does, and is not changed.
    template <class Item>
    [[nodiscard]] std::span<const Item> items() const {
        return {static_cast<const Item*>(first_item(packed_type<Item>, false)), size()};
    }
    template <class Item>
    [[nodiscard]] std::span<Item> items_to_write() {
        return {static_cast<Item*>(first_item(packed_type<Item>, true)), size()};
    }

    [[nodiscard]] std::size_t size() const { return call("size").as<std::int64_t>(); }
    /// Of an array or a dictionary. It throws if there is no such entry.
    [[nodiscard]] Variant at(const Variant& key) const;
    /// A dictionary's entry, or that.
    [[nodiscard]] Variant get(const char* key, const Variant& otherwise) const {
        return call("get", {key, otherwise});
    }
    void set(const Variant& key, const Variant& value);
    void append(const Variant& item) { call("append", {item}); }
    /// A method of an object or of a built-in type.
    Variant call(const StringName& method, std::initializer_list<Variant> arguments = {}) const;

private:
    Variant(GDExtensionVariantType type, void* value);
    [[nodiscard]] static Variant empty(GDExtensionVariantType type);
    [[nodiscard]] static Variant sized(GDExtensionVariantType type, std::size_t count);
    [[nodiscard]] void* inside(GDExtensionVariantType wanted) const;
    [[nodiscard]] void* first_item(GDExtensionVariantType wanted, bool to_write) const;
    [[nodiscard]] void* self() const { return bytes_.data(); }

    /// The engine's own layout, so its pointers to a Variant point to one of these. Zeros are nil.
    mutable std::array<std::uint64_t, 3> bytes_{};
};

}  // namespace karst::godot
