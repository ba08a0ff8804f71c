// karst._native: the C API as it stands, on Python's stable ABI. Each function takes its C
// arguments but the last, releases the GIL, and raises what karst._errors makes of a failure. A
// pointer is None, an address, or an object with a buffer. All else is done in Python.
#include <Python.h>
#include <karst/karst.h>

#include <chrono>
#include <tuple>
#include <utility>

namespace {

/// Holds one argument for as long as the call. `take` returns false with an exception set.
template <class T>
struct Argument {
    bool take(PyObject* object) {
        if constexpr (std::is_floating_point_v<T>) {
            value = PyFloat_AsDouble(object);
        } else {
            const long long number = PyLong_AsLongLong(object);
            const bool has_failed = PyErr_Occurred() != nullptr;
            if (has_failed && PyErr_ExceptionMatches(PyExc_OverflowError) == 0) return false;
            PyErr_Clear();
            if (has_failed || !std::in_range<T>(number))
                PyErr_Format(PyExc_ValueError, "%R is out of range", object);
            value = static_cast<T>(number);
        }
        return PyErr_Occurred() == nullptr;
    }

    T value{};
};

template <class T>
struct Argument<T*> {
    Argument() = default;
    Argument(const Argument&) = delete;
    Argument& operator=(const Argument&) = delete;
    ~Argument() { PyBuffer_Release(&buffer); }

    bool take(PyObject* object) {
        if (PyLong_Check(object) != 0) {
            value = reinterpret_cast<T*>(PyLong_AsVoidPtr(object));
        } else if (object != Py_None &&
                   PyObject_GetBuffer(object, &buffer,
                                      std::is_const_v<T> ? PyBUF_SIMPLE : PyBUF_WRITABLE) == 0) {
            value = reinterpret_cast<T*>(buffer.buf);
        }
        return PyErr_Occurred() == nullptr;
    }

    T* value = nullptr;
    Py_buffer buffer{};
};

using Clock = std::chrono::steady_clock;
/// Taking the GIL may mean waiting for another thread, so progress is not passed on before this.
thread_local Clock::time_point next_report;

/// Runs Python's signal handlers, and then `listener(task, done)` if there is one. An exception
/// from either cancels the call, and stays set for it to raise.
std::int32_t report(void* listener, const char* task, double done) {
    if (Clock::now() < next_report) return 0;
    const PyGILState_STATE state = PyGILState_Ensure();
    if (PyErr_CheckSignals() == 0 && listener != nullptr)
        Py_XDECREF(PyObject_CallFunction(static_cast<PyObject*>(listener), "sd", task, done));
    const bool has_raised = PyErr_Occurred() != nullptr;
    PyGILState_Release(state);
    next_report = Clock::now() + std::chrono::milliseconds(50);
    return has_raised ? 1 : 0;
}

PyObject* raise_failure(karst_status status, const char* message) {
    if (PyObject* errors = PyImport_ImportModule("karst._errors")) {
        Py_XDECREF(PyObject_CallMethod(errors, "raise_failure", "iy", status, message));
        Py_DECREF(errors);
    }
    return nullptr;
}

PyObject* to_python(const char* text) { return Py_BuildValue("y", text); }
PyObject* to_python(std::uint32_t number) { return PyLong_FromUnsignedLong(number); }

template <class Result, class... Parameters>
PyObject* call(Result (*function)(Parameters...), PyObject* given) {
    constexpr bool may_fail = std::is_same_v<Result, karst_status>;
    constexpr Py_ssize_t count = sizeof...(Parameters) - (may_fail ? 1 : 0);
    if (PyTuple_Size(given) != count)
        return PyErr_Format(PyExc_TypeError, "it takes %zd arguments", count);
    std::tuple<Argument<Parameters>...> arguments;
    [[maybe_unused]] Py_ssize_t next = 0;
    if (!std::apply(
            [&](auto&... each) {
                return ((next == count || each.take(PyTuple_GetItem(given, next++))) && ...);
            },
            arguments))
        return nullptr;
    const auto run = [&] {
        return std::apply([&](auto&... each) { return function(each.value...); }, arguments);
    };
    if constexpr (may_fail) {
        karst_error error;
        std::get<count>(arguments).value = &error;
        next_report = {};
        PyThreadState* thread = PyEval_SaveThread();
        const karst_status status = run();
        PyEval_RestoreThread(thread);
        if (PyErr_Occurred() != nullptr) return nullptr;
        return status == KARST_OK ? Py_NewRef(Py_None) : raise_failure(status, error.message);
    } else if constexpr (std::is_void_v<Result>) {
        run();
        return Py_NewRef(Py_None);
    } else {
        return to_python(run());
    }
}

#define BIND(name)                                                                               \
    PyMethodDef {                                                                                \
#name, [](PyObject*,                                                                     \
                  PyObject * given) { return call(karst_##name, given); }, METH_VARARGS, nullptr \
    }

PyMethodDef methods[] = {BIND(add_view),
                         BIND(apply_edits),
                         BIND(begin_stroke),
                         BIND(biome_name),
                         BIND(close),
                         BIND(column_grid),
                         BIND(columns),
                         BIND(command),
                         BIND(create),
                         BIND(create_mesher),
                         BIND(describe_material),
                         BIND(destroy_mesher),
                         BIND(end_stroke),
                         BIND(export),
                         BIND(field_grid),
                         BIND(field_name),
                         BIND(field_points),
                         BIND(fill),
                         BIND(find_material),
                         BIND(import),
                         BIND(is_ready),
                         BIND(load_snapshot),
                         BIND(map),
                         BIND(material_count),
                         BIND(material_texture),
                         BIND(mesh_cubes),
                         BIND(mesh_isosurface),
                         BIND(move_body),
                         BIND(move_viewer),
                         BIND(noise_axes),
                         BIND(noise_points),
                         BIND(open),
                         BIND(open_memory),
                         BIND(open_text),
                         BIND(paste),
                         BIND(poll_all),
                         BIND(ray),
                         BIND(read),
                         BIND(read_densities),
                         BIND(read_light),
                         BIND(read_stains),
                         BIND(redo),
                         BIND(remove_viewer),
                         BIND(save),
                         BIND(set_mesher_progress),
                         BIND(set_progress),
                         BIND(set_view),
                         BIND(sky_at),
                         BIND(slice),
                         BIND(snapshot),
                         BIND(spawn),
                         BIND(sphere),
                         BIND(sweep),
                         BIND(take_edits),
                         BIND(tick),
                         BIND(undo),
                         BIND(use_brush),
                         BIND(version),
                         BIND(wait),
                         BIND(warning),
                         BIND(write),
                         {}};

int add_constants(PyObject* module) {
    PyObject* address = PyLong_FromVoidPtr(reinterpret_cast<void*>(report));
    const int result = PyModule_AddObjectRef(module, "REPORT", address);
    Py_XDECREF(address);
    return result;
}

PyModuleDef_Slot slots[] = {{Py_mod_exec, reinterpret_cast<void*>(add_constants)}, {}};
PyModuleDef definition = {PyModuleDef_HEAD_INIT, "karst._native", nullptr, 0, methods, slots};

}  // namespace

PyMODINIT_FUNC PyInit__native() { return PyModuleDef_Init(&definition); }
