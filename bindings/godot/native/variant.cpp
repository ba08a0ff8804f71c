#include "variant.hpp"

#include <karst/karst.hpp>

namespace karst::godot {
namespace {

void destroy(GDExtensionVariantType type, void* value) {
    KARST_GODOT(VariantGetPtrDestructor, variant_get_ptr_destructor)(type)(value);
}

/// Godot's String, which is one pointer.
struct String {
    String() = default;
    String(const String&) = delete;
    String& operator=(const String&) = delete;
    ~String() { destroy(GDEXTENSION_VARIANT_TYPE_STRING, this); }

    [[nodiscard]] std::string utf8() const {
        const auto write = KARST_GODOT(StringToUtf8Chars, string_to_utf8_chars);
        std::string text(write(this, nullptr, 0), '\0');
        write(this, text.data(), std::ssize(text));
        return text;
    }

    void* handle = nullptr;
};

std::string name_of(GDExtensionVariantType type) {
    String name;
    KARST_GODOT(VariantGetTypeName, variant_get_type_name)(type, &name);
    return name.utf8();
}

const char* indexer_of(GDExtensionVariantType type) {
    switch (type) {
        case packed_type<std::uint8_t>: return "packed_byte_array_operator_index";
        case packed_type<std::int32_t>: return "packed_int32_array_operator_index";
        case packed_type<float>: return "packed_float32_array_operator_index";
        case packed_type<double>: return "packed_float64_array_operator_index";
        case packed_type<Vector2>: return "packed_vector2_array_operator_index";
        default: return "packed_vector3_array_operator_index";
    }
}

}  // namespace

void refuse(const std::string& cause, const std::string& remedy) {
    throw Failure(KARST_BAD_INPUT, (cause + "\n  fix: " + remedy).c_str());
}

StringName::StringName(const char* text) {
    KARST_GODOT(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)(get(), text);
}

StringName::~StringName() { destroy(GDEXTENSION_VARIANT_TYPE_STRING_NAME, get()); }

Variant::Variant(const Variant& other) {
    KARST_GODOT(VariantNewCopy, variant_new_copy)(self(), other.self());
}

Variant::~Variant() { KARST_GODOT(VariantDestroy, variant_destroy)(self()); }

Variant::Variant(GDExtensionVariantType type, void* value) {
    const auto maker =
        KARST_GODOT(GetVariantFromTypeConstructor, get_variant_from_type_constructor);
    maker(type)(self(), value);
}

Variant::Variant(const char* text) {
    String string;
    KARST_GODOT(StringNewWithUtf8Chars, string_new_with_utf8_chars)(&string, text);
    *this = Variant(GDEXTENSION_VARIANT_TYPE_STRING, &string);
}

Variant Variant::empty(GDExtensionVariantType type) {
    Variant made;
    GDExtensionCallError error{};
    KARST_GODOT(VariantConstruct, variant_construct)(type, made.self(), nullptr, 0, &error);
    return made;
}

Variant Variant::sized(GDExtensionVariantType type, std::size_t count) {
    Variant made = empty(type);
    if (made.call("resize", {static_cast<std::int64_t>(count)}).as<std::int64_t>() != 0)
        throw std::bad_alloc();
    return made;
}

Variant Variant::dictionary(std::initializer_list<std::pair<const char*, Variant>> entries) {
    Variant made = empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    for (const auto& [key, value] : entries) made.set(key, value);
    return made;
}

GDExtensionVariantType Variant::type() const {
    return KARST_GODOT(VariantGetType, variant_get_type)(self());
}

void* Variant::inside(GDExtensionVariantType wanted) const {
    if (type() != wanted)
        refuse("a value is of type " + name_of(type()) + ", and not " + name_of(wanted),
               "give one of that type");
    const auto getter = KARST_GODOT(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter);
    return getter(wanted)(self());
}

void* Variant::first_item(GDExtensionVariantType wanted, bool to_write) const {
    void* array = inside(wanted);
    if (size() == 0) return nullptr;
    // The one for writing first makes a copy, if another array shares the items.
    const std::string name = std::string(indexer_of(wanted)) + (to_write ? "" : "_const");
    return reinterpret_cast<void* (*)(void*, GDExtensionInt)>(find_function(name.c_str()))(array,
                                                                                           0);
}

double Variant::number() const {
    return type() == plain_type<std::int64_t> ? static_cast<double>(as<std::int64_t>())
                                              : as<double>();
}

std::int32_t Variant::int32() const {
    const auto value = as<std::int64_t>();
    if (value < INT32_MIN || value > INT32_MAX)
        refuse(std::to_string(value) + " is out of range", "give a smaller number");
    return static_cast<std::int32_t>(value);
}

std::string Variant::text() const {
    if (type() != GDEXTENSION_VARIANT_TYPE_STRING_NAME)
        (void)inside(GDEXTENSION_VARIANT_TYPE_STRING);
    String string;
    KARST_GODOT(VariantStringify, variant_stringify)(self(), &string);
    return string.utf8();
}

Variant Variant::at(const Variant& key) const {
    Variant found;
    GDExtensionBool is_valid = 0;
    KARST_GODOT(VariantGet, variant_get)(self(), key.self(), found.self(), &is_valid);
    if (is_valid == 0) refuse("a value is missing", "see the method's help");
    return found;
}

void Variant::set(const Variant& key, const Variant& value) {
    GDExtensionBool is_valid = 0;
    KARST_GODOT(VariantSet, variant_set)(self(), key.self(), value.self(), &is_valid);
    if (is_valid == 0) refuse("a value cannot be changed", "give a dictionary that is no constant");
}

Variant Variant::call(const StringName& method, std::initializer_list<Variant> arguments) const {
    std::vector<GDExtensionConstVariantPtr> pointers;
    for (const Variant& argument : arguments) pointers.push_back(argument.self());
    Variant result;
    GDExtensionCallError error{};
    const auto call_it = KARST_GODOT(VariantCall, variant_call);
    call_it(self(), method.get(), pointers.data(), std::ssize(pointers), result.self(), &error);
    if (error.error != GDEXTENSION_CALL_OK)
        refuse("a value of type " + name_of(type()) + " does not suit", "see the method's help");
    return result;
}

}  // namespace karst::godot
