// Packs Python's values and launches on them, as coclpy/python/replay.py has planned. In Python,
// these loops cost more than the launch does.
#include <cmath>
#include <cstring>
#include <optional>

#include "api/embedding.h"
#include "python/interpreter.h"

namespace coclpy::python {
namespace {

// These mirror the tuples and the packed records of replay.py.
enum PlanField {
  kLaunch, kSlots, kTypes, kDetails,
  kLane, kThread, kFirstArray, kUsualQueue, kStillApplies,
  kSession, kView, kLock, kUnlock,
  kLast, kVariables, kEventAt,
  kRaise,
};
enum ViewField { kBuffer, kHolder, kDtype, kPlace };
enum class Kind : uint64_t { Array, Signed, Unsigned, Real, Other };

struct Slot {
  Kind kind;
  uint64_t offset, size;
  uint64_t element_size, element_align, is_written;
};

struct Place {
  uint64_t address, offset, size, is_contiguous, is_read_only;
};

struct Names {
  PyObject* view = PyUnicode_InternFromString("coclpy_view");
  PyObject* buffer = PyUnicode_InternFromString("base_data");
  PyObject* events = PyUnicode_InternFromString("events");
  PyObject* plan = PyUnicode_InternFromString("plan");
  PyObject* capture = PyUnicode_InternFromString("capture");
  PyObject* is_usual = PyUnicode_InternFromString("is_usual");
  PyObject* queue = PyUnicode_InternFromString("queue");
  PyObject* handle = PyUnicode_InternFromString("int_ptr");
};

const Names& names() {
  static const Names interned;
  return interned;
}

template <class Record>
Record record_in(PyObject* bytes, size_t index = 0) {
  Record record;
  memcpy(&record, PyBytes_AsString(bytes) + index * sizeof record, sizeof record);
  return record;
}

class Replay {
 public:
  explicit Replay(PyObject* plan)
      : plan_(plan), launch_(record_in<CoclpyLaunch>(field(kLaunch))), last_(field(kLast)) {}

  // Null with an error, as a built-in function gives. Nothing if the plan does not expect the call.
  std::optional<PyObject*> run(PyObject* given) {
    if (!has_types(given) || !applies(given) || !call(field(kLock))) return give_up();
    const bool is_packed = pack(given), has_launched = is_packed && launch();
    PyObject* error[3];
    PyErr_Fetch(error, error + 1, error + 2);
    call(field(kUnlock));
    PyErr_Restore(error[0], error[1], error[2]);
    if (!is_packed) return give_up();
    if (has_launched) return share(&_Py_NoneStruct).release();
    return error[0] ? nullptr : call(field(kRaise)).release();
  }

 private:
  static constexpr size_t kMostBytes = 4096, kMostLists = 32;

  // A whole launch will raise a better error, but an interrupt must get through.
  static std::optional<PyObject*> give_up() {
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception)) return nullptr;
    PyErr_Clear();
    return std::nullopt;
  }

  bool has_types(PyObject* given) const {
    PyObject* types = field(kTypes);
    if (PyTuple_Size(given) != PyTuple_Size(types)) return false;
    for (ptrdiff_t position = PyTuple_Size(types); position--;)
      if (PyTuple_GetItem(given, position)->type != PyTuple_GetItem(types, position)) return false;
    return true;
  }

  bool applies(PyObject* given) const {
    PyObject *const none = &_Py_NoneStruct, *first = field(kFirstArray), *queue = field(kUsualQueue);
    if (attribute(field(kLane), names().capture).get() != none) return false;
    PyObject* array = first == none ? none : PyTuple_GetItem(given, PyLong_AsSsize_t(first));
    if (queue != none && attribute(array, names().queue).get() == queue &&
        attribute(field(kThread), names().is_usual).get() == &_Py_TrueStruct)
      return true;
    return !PyErr_Occurred() && call(field(kStillApplies), array).get() == &_Py_TrueStruct;
  }

  bool pack(PyObject* given) {
    memset(parameters_, 0, launch_.parameter_bytes);
    PyObject* slots = field(kSlots);
    for (ptrdiff_t position = PyTuple_Size(given); position--;)
      if (!put(record_in<Slot>(slots, position), position, PyTuple_GetItem(given, position)))
        return false;
    PyObject* variables = field(kVariables);
    for (ptrdiff_t i = PyTuple_Size(variables); i--;)
      if (!follow(share(PyTuple_GetItem(variables, i)))) return false;
    return true;
  }

  bool launch() {
    if (!after_.empty()) after_.push_back(nullptr);
    void* const thread = PyEval_SaveThread();
    const cl::Event done = coclpyLaunch(&launch_, parameters_, after_.data());
    PyEval_RestoreThread(thread);
    if (!done) return false;
    const Owned handle(PyLong_FromVoidPtr(done));
    const Owned event = handle ? call(field(kEventAt), handle.get(), &_Py_FalseStruct) : nullptr;
    if (!event) return false;
    PyList_SetItem(last_, 0, share(event.get()).release());
    for (size_t i = 0; i < list_count_; ++i) {
      PyObject* events = event_lists_[i].get();
      if (PyList_Size(events) == 1)
        PyList_SetItem(events, 0, share(event.get()).release());
      else
        PyList_SetSlice(events, 0, PTRDIFF_MAX, last_);
    }
    return true;
  }

  PyObject* field(PlanField which) const { return PyTuple_GetItem(plan_, which); }
  PyObject* detail(ptrdiff_t position) const { return PyTuple_GetItem(field(kDetails), position); }

  bool store(const Slot& slot, const void* bytes) {
    return memcpy(parameters_ + slot.offset, bytes, slot.size), true;
  }

  bool put(const Slot& slot, ptrdiff_t position, PyObject* value) {
    if (slot.kind == Kind::Array) return put_array(slot, detail(position), value);
    if (slot.kind == Kind::Real) return put_real(slot, value);
    if (slot.kind != Kind::Other) return put_integer(slot, value);
    const Owned bytes = call(detail(position), value);
    return bytes && store(slot, PyBytes_AsString(bytes.get()));
  }

  bool put_integer(const Slot& slot, PyObject* value) {
    int overflow;
    const long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    const long long sign = number >> (8 * slot.size - 1);
    const bool fits = sign == 0 || sign == (slot.kind == Kind::Signed ? -1 : 1);
    return fits && !overflow && !(number == -1 && PyErr_Occurred()) && store(slot, &number);
  }

  bool put_real(const Slot& slot, PyObject* value) {
    const double wide = PyFloat_AsDouble(value);
    if (std::isnan(wide) || (wide == -1 && PyErr_Occurred())) return false;
    if (slot.size == sizeof wide) return store(slot, &wide);
    const float narrow = wide;
    return std::isinf(narrow) == std::isinf(wide) && store(slot, &narrow);
  }

  bool is_current(PyObject* view, PyObject* array) const {
    return attribute(array, names().buffer).get() == PyTuple_GetItem(view, kBuffer) &&
           PyList_GetItem(PyTuple_GetItem(view, kHolder), 0) == field(kSession);
  }

  bool put_array(const Slot& slot, PyObject* dtype, PyObject* array) {
    Owned view = attribute(array, names().view);
    if (!view || !is_current(view.get(), array)) {
      PyErr_Clear();
      if (!(view = call(field(kView), array, field(kSession)))) return false;
    }
    const auto place = record_in<Place>(PyTuple_GetItem(view.get(), kPlace));
    PyObject* own = PyTuple_GetItem(view.get(), kDtype);
    return (own == dtype || PyObject_RichCompareBool(own, dtype, kEqual) == 1) &&
           place.is_contiguous && !(slot.is_written && place.is_read_only) &&
           place.size % slot.element_size == 0 && place.offset % slot.element_align == 0 &&
           follow(attribute(array, names().events)) && store(slot, &place.address);
  }

  // The launch waits for these events, and then takes their place.
  bool follow(Owned events) {
    if (!events || list_count_ == kMostLists) return false;
    for (ptrdiff_t i = 0; i < PyList_Size(events.get()); ++i) {
      PyObject* event = PyList_GetItem(events.get(), i);
      if (event == PyList_GetItem(last_, 0)) continue;
      const Owned handle = attribute(awaited_.emplace_back(share(event)).get(), names().handle);
      if (!handle) return false;
      after_.push_back(static_cast<cl::Event>(PyLong_AsVoidPtr(handle.get())));
    }
    event_lists_[list_count_++] = std::move(events);
    return !PyErr_Occurred();
  }

  PyObject* const plan_;
  const CoclpyLaunch launch_;
  PyObject* const last_;
  char parameters_[kMostBytes];
  Owned event_lists_[kMostLists];
  size_t list_count_ = 0;
  std::vector<Owned> awaited_;
  std::vector<cl::Event> after_;
};

PyObject* replay_or_launch(PyObject* launcher, PyObject* given) {
  const Owned plan = attribute(launcher, names().plan);
  if (!plan) return nullptr;
  if (plan.get() != &_Py_NoneStruct)
    if (const std::optional<PyObject*> result = Replay(plan.get()).run(given)) return *result;
  return PyObject_CallObject(launcher, given);
}

}  // namespace
}  // namespace coclpy::python

extern "C" PyObject* coclpyReplaying(PyObject* launcher) {
  using namespace coclpy::python;
  static PyMethodDef definition = {"launch", replay_or_launch, kTakesTuple, "Launches the kernel."};
  return PyCFunction_NewEx(&definition, launcher, nullptr);
}
