// The entry point. It registers KarstNative, whose one method leads to every call, and in the
// editor a plugin. The classes that users see are scripts, which gives them their types and their
// help.
#include "calls.hpp"

namespace karst::godot {
namespace {

constexpr const char *native_class = "KarstNative", *plugin_class = "KarstEditorPlugin";
constexpr const char* plugin_script = "res://addons/karst/internal/editor_plugin.gd";

GDExtensionClassLibraryPtr library = nullptr;

GDExtensionObjectPtr construct(const StringName& base, const StringName& name, void* instance,
                               GDExtensionBool notifies) {
    constexpr std::int32_t postinitialize = 0;
    GDExtensionObjectPtr object =
        KARST_GODOT(ClassdbConstructObject2, classdb_construct_object2)(base.get());
    KARST_GODOT(ObjectSetInstance, object_set_instance)(object, name.get(), instance);
    // A Variant of a new RefCounted would take its first reference, and then free it.
    if (notifies != 0 && instance == library)
        Variant::object(object).call("notification", {postinitialize});
    return object;
}

/// `invoke(name, origin, arguments)`. A failure comes back as a StringName, which no answer is.
void invoke(void* /*user*/, GDExtensionClassInstancePtr instance,
            const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
            GDExtensionVariantPtr result, GDExtensionCallError* error) {
    if (count != 3) {
        *error = {count < 3 ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                            : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS,
                  0, 3};
        return;
    }
    const auto given = [&](int index) -> const Variant& {
        return *static_cast<const Variant*>(arguments[index]);
    };
    Variant& answer = *static_cast<Variant*>(result);
    try {
        answer = dispatch(*static_cast<Session*>(instance), given(0).text(),
                          {given(2), given(1).as<Vector3i>()});
    } catch (const std::exception& failure) {
        answer = Variant(StringName(failure.what()));
    }
}

void add_class(const StringName& name, const StringName& base, GDExtensionClassCreateInstance2 make,
               GDExtensionClassFreeInstance unmake, bool is_exposed) {
    const GDExtensionClassCreationInfo4 info{.is_exposed = static_cast<GDExtensionBool>(is_exposed),
                                             .create_instance_func = make,
                                             .free_instance_func = unmake};
    const auto add = KARST_GODOT(ClassdbRegisterExtensionClass4, classdb_register_extension_class4);
    add(library, name.get(), base.get(), &info);
}

void add_native_class() {
    add_class(
        native_class, "RefCounted",
        [](void*, GDExtensionBool notifies) {
            return construct("RefCounted", native_class, new Session, notifies);
        },
        [](void*, void* session) { delete static_cast<Session*>(session); }, true);
    constexpr std::uint32_t nil_is_variant = 1U << 17;
    const StringName name("invoke"), none("");
    void* empty_string = nullptr;
    GDExtensionPropertyInfo result{GDEXTENSION_VARIANT_TYPE_NIL,      none.get(),    none.get(), 0,
                                   static_cast<void*>(&empty_string), nil_is_variant};
    const GDExtensionClassMethodInfo method{
        .name = name.get(),
        .call_func = invoke,
        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG,
        .has_return_value = 1,
        .return_value_info = &result};
    const auto add =
        KARST_GODOT(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method);
    add(library, StringName(native_class).get(), &method);
}

/// One that an extension adds needs no switching on, so an export never lacks its recipes.
GDExtensionObjectPtr make_plugin(void* /*user*/, GDExtensionBool notifies) {
    GDExtensionObjectPtr plugin = construct("EditorPlugin", plugin_class, library, notifies);
    const Variant loader = Variant::object(
        KARST_GODOT(GlobalGetSingleton, global_get_singleton)(StringName("ResourceLoader").get()));
    Variant::object(plugin).call("set_script", {loader.call("load", {plugin_script})});
    return plugin;
}

void start(void* /*user*/, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE) add_native_class();
    if (level != GDEXTENSION_INITIALIZATION_EDITOR) return;
    add_class(
        plugin_class, "EditorPlugin", make_plugin, [](void*, void*) {}, false);
    KARST_GODOT(EditorAddPlugin, editor_add_plugin)(StringName(plugin_class).get());
}

void stop(void* /*user*/, GDExtensionInitializationLevel level) {
    const auto remove =
        KARST_GODOT(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class);
    if (level == GDEXTENSION_INITIALIZATION_SCENE) remove(library, StringName(native_class).get());
    if (level != GDEXTENSION_INITIALIZATION_EDITOR) return;
    KARST_GODOT(EditorRemovePlugin, editor_remove_plugin)(StringName(plugin_class).get());
    remove(library, StringName(plugin_class).get());
}

}  // namespace
}  // namespace karst::godot

extern "C" KARST_API GDExtensionBool karst_godot_start(GDExtensionInterfaceGetProcAddress find,
                                                       GDExtensionClassLibraryPtr library,
                                                       GDExtensionInitialization* setup) {
    karst::godot::find_function = find;
    karst::godot::library = library;
    *setup = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, karst::godot::start, karst::godot::stop};
    return 1;
}
