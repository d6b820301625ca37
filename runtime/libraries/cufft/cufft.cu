// cuFFT's plans and calls.
#include <cufftXt.h>

#include "../common/exports.cuh"
#include "callbacks.cuh"

#undef cufftXtSetCallback

namespace coclpy::libraries::fft {

using Status = cufftResult;

constexpr Index kLongestAxis = 1 << 29, kMostElements = Index(1) << 32;

inline Status translate(Failure failure) {
  constexpr Status kStatuses[] = {CUFFT_INVALID_PLAN, CUFFT_INVALID_VALUE, CUFFT_NOT_SUPPORTED, CUFFT_ALLOC_FAILED, CUFFT_EXEC_FAILED};
  return kStatuses[int(failure)];
}

struct Plan : Dispatcher {
  Shape shape;
  std::unique_ptr<Transform> transform;
  size_t work_bytes = 0;
  bool allocates = true;
  char* work_area = nullptr;
  Callback load, store;
};

struct Plans {
  std::mutex mutex;
  std::map<cufftHandle, std::shared_ptr<Plan>> by_handle;
  cufftHandle latest = 0;
};

inline Plans& plans() {
  static Plans& all = *new Plans;
  return all;
}

inline std::shared_ptr<Plan> find_plan(cufftHandle handle) {
  std::lock_guard<std::mutex> turn(plans().mutex);
  require(plans().by_handle.count(handle), Failure::not_initialised);
  return plans().by_handle[handle];
}

inline void create_plan(cufftHandle* handle) {
  std::lock_guard<std::mutex> turn(plans().mutex);
  plans().by_handle[given(handle) = ++plans().latest] = std::make_shared<Plan>();
}

inline void destroy_plan(cufftHandle handle) {
  const std::shared_ptr<Plan> kept = find_plan(handle);
  std::lock_guard<std::mutex> turn(plans().mutex);
  plans().by_handle.erase(handle);
}

template <typename N>
Shape shape_of(int rank, N* n, N* in_embed, N in_stride, N in_distance, N* out_embed, N out_stride, N out_distance,
               cufftType type, N batch) {
  Shape shape = {type, rank, {1, 1, 1, batch}, {}, {}, !in_embed || !out_embed};
  if (type != CUFFT_C2C && type != CUFFT_Z2Z && !shape.reads_reals() && !shape.writes_reals()) throw CUFFT_INVALID_TYPE;
  require(n && rank >= 1 && rank <= kOuterAxes);
  std::reverse_copy(n, n + rank, shape.lengths.begin());
  double elements = 1;
  for (Index length : shape.lengths) {
    if (length < 1 || (elements *= length) >= kMostElements) throw CUFFT_INVALID_SIZE;
  }
  if (*std::max_element(n, n + rank) > kLongestAxis) throw CUFFT_INVALID_SIZE;
  auto steps = [&](bool is_real, N* embed, N stride, N distance) {
    if (shape.is_packed) return shape.packed_steps(is_real ? shape.lengths[0] : shape.bins());
    require(stride > 0 && distance >= 0);
    PerAxis found = {stride, 0, 0, distance};
    for (int axis = 1; axis < rank; ++axis) found[axis] = found[axis - 1] * embed[rank - axis];
    return found;
  };
  shape.in_steps = steps(shape.reads_reals(), in_embed, in_stride, in_distance);
  shape.out_steps = steps(shape.writes_reals(), out_embed, out_stride, out_distance);
  return shape;
}

inline Shape packed_shape(std::vector<int> n, cufftType type, int batch = 1) {
  return shape_of<int>(n.size(), n.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch);
}

inline Shape shape_of(int x, cufftType type, int batch) { return packed_shape({x}, type, batch); }
inline Shape shape_of(int x, int y, cufftType type) { return packed_shape({x, y}, type); }
inline Shape shape_of(int x, int y, int z, cufftType type) { return packed_shape({x, y, z}, type); }

inline size_t aligned(size_t bytes) { return divide_up(bytes, 256) * 256; }

inline void lay_out(Plan& plan, const Shape& shape) {
  plan.shape = shape;
  plan.load = plan.store = {};
  if (shape.is_double()) plan.transform = std::make_unique<TransformOf<double>>(shape);
  else plan.transform = std::make_unique<TransformOf<float>>(shape);
  plan.work_bytes = 0;
  Execution rehearsal = {[&](size_t bytes) { return plan.work_bytes += aligned(bytes), nullptr; }, nullptr};
  plan.transform->run(rehearsal, nullptr, shape.in_steps, nullptr, shape.out_steps, false);
}

// The arguments of a shape, and then where to put the size of the work area.
template <size_t... kPlaces, typename... Arguments>
void lay_out_with(Plan& plan, std::index_sequence<kPlaces...>, std::tuple<Arguments...> arguments) {
  lay_out(plan, shape_of(std::get<kPlaces>(arguments)...));
  if (size_t* size = std::get<sizeof...(kPlaces)>(arguments)) *size = plan.work_bytes;
}

template <typename... Arguments>
void estimate(Arguments... arguments) {
  Plan plan;
  lay_out_with(plan, std::make_index_sequence<sizeof...(Arguments) - 1>(), std::tuple(arguments...));
}

template <typename... Arguments>
void measure(cufftHandle handle, Arguments... arguments) { find_plan(handle), estimate(arguments...); }

template <typename... Arguments>
void make(cufftHandle handle, Arguments... arguments) {
  const std::shared_ptr<Plan> plan = find_plan(handle);
  lay_out_with(*plan, std::make_index_sequence<sizeof...(Arguments) - 1>(), std::tuple(arguments...));
  std::unique_ptr<Transform> transform = std::move(plan->transform);
  transform->prepare();
  plan->transform = std::move(transform);
}

template <typename... Arguments>
void create_and_make(cufftHandle* handle, Arguments... arguments) {
  shape_of(arguments...);
  create_plan(handle);
  make(*handle, arguments..., (size_t*)nullptr);
}

inline void make_typed(cufftHandle handle, int rank, Index* n, Index* in_embed, Index in_stride, Index in_distance,
                       cudaDataType in, Index* out_embed, Index out_stride, Index out_distance, cudaDataType out,
                       Index batch, size_t* work_bytes, cudaDataType computed) {
  if (computed != CUDA_C_32F && computed != CUDA_C_64F) refuse("an FFT in half precision");
  const cudaDataType real = computed == CUDA_C_32F ? CUDA_R_32F : CUDA_R_64F;
  if ((in != computed || (out != computed && out != real)) && (in != real || out != computed)) throw CUFFT_INVALID_TYPE;
  const int type = (in == real ? CUFFT_R2C : out == real ? CUFFT_C2R : CUFFT_C2C) | (real == CUDA_R_64F ? 0x40 : 0);
  make(handle, rank, n, in_embed, in_stride, in_distance, out_embed, out_stride, out_distance, cufftType(type), batch, work_bytes);
}

// A block reads its lines before it writes them, which is enough if each line stays within its own bytes.
inline bool can_run_in_place(const Shape& shape, const PerAxis& in, const PerAxis& out) {
  const int in_size = shape.reads_reals() ? 1 : 2, out_size = shape.writes_reals() ? 1 : 2;
  for (int axis = 1; axis < kAxes; ++axis)
    if (shape.lengths[axis] > 1 && in[axis] * in_size != out[axis] * out_size) return false;
  return in[0] == out[0] && (in_size == out_size || in[0] == 1);
}

inline size_t input_bytes(const Shape& shape, const PerAxis& steps) {
  Index last = ((shape.reads_reals() ? shape.lengths[0] : shape.bins()) - 1) * steps[0];
  for (int axis = 1; axis < kAxes; ++axis) last += (shape.lengths[axis] - 1) * steps[axis];
  return (last + 1) * (shape.reads_reals() ? 4 : 8) * (shape.is_double() ? 2 : 1);
}

inline void execute(cufftHandle handle, void* in, void* out, int direction) {
  const std::shared_ptr<Plan> plan = find_plan(handle);
  const Shape& shape = plan->shape;
  require(plan->transform != nullptr, Failure::not_initialised);
  const bool is_real = shape.reads_reals() || shape.writes_reals();
  require(in && out && (is_real || direction == CUFFT_FORWARD || direction == CUFFT_INVERSE));
  if (!plan->allocates && !plan->work_area && plan->work_bytes) throw CUFFT_NO_WORKSPACE;
  PerAxis in_steps = shape.in_steps, out_steps = shape.out_steps;
  if (in == out && shape.is_packed && is_real)
    (shape.reads_reals() ? in_steps : out_steps) = shape.packed_steps(2 * shape.bins());
  plan->run([&](Queue queue) {
    if (plan->load) {
      in_steps = plan->load.prepare(queue, shape, shape.reads_reals(), in, in_steps);
      in = plan->load.pass.packed;
      plan->load.run(queue.stream);
    }
    if (plan->store) {
      out_steps = plan->store.prepare(queue, shape, shape.writes_reals(), out, out_steps);
      out = plan->store.pass.packed;
    }
    if (in == out && !can_run_in_place(shape, in_steps, out_steps)) {
      in = queue.workspace.take<char>(input_bytes(shape, in_steps));
      check(cudaMemcpyAsync(in, out, input_bytes(shape, in_steps), cudaMemcpyDefault, queue.stream));
    }
    char* next = plan->work_area ? plan->work_area : queue.workspace.take<char>(plan->work_bytes);
    Execution execution = {[&](size_t bytes) { return std::exchange(next, next + aligned(bytes)); }, &queue.stream};
    plan->transform->run(execution, in, in_steps, out, out_steps, is_real ? shape.writes_reals() : direction == CUFFT_INVERSE);
    if (plan->store) plan->store.run(queue.stream);
  });
}

template <cufftType kType>
void execute_as(cufftHandle handle, void* in, void* out, int direction = 0) {
  const std::shared_ptr<Plan> plan = find_plan(handle);
  if (plan->transform && plan->shape.type != kType) throw CUFFT_INVALID_TYPE;
  execute(handle, in, out, direction);
}

inline Callback& callback_of(Plan& plan, cufftXtCallbackType type) {
  require(plan.transform != nullptr, Failure::not_initialised);
  if (!suits(type, plan.shape)) throw CUFFT_INVALID_TYPE;
  return is_for_loads(type) ? plan.load : plan.store;
}

inline void set_callback(cufftHandle handle, void** callbacks, cufftXtCallbackType type, void** data, const void* kernel) {
  require(given(callbacks) != nullptr);
  callback_of(*find_plan(handle), type) = {kernel, {*callbacks, data ? *data : nullptr}};
}

inline void clear_callback(cufftHandle handle, cufftXtCallbackType type) { callback_of(*find_plan(handle), type) = {}; }

inline void set_callback_shared_size(cufftHandle handle, cufftXtCallbackType type, size_t bytes) {
  callback_of(*find_plan(handle), type).shared_bytes = bytes;
}

inline void get_size(cufftHandle handle, size_t* size) { given(size) = find_plan(handle)->work_bytes; }
inline void set_work_area(cufftHandle handle, void* area) { find_plan(handle)->work_area = static_cast<char*>(area); }
inline void set_auto_allocation(cufftHandle handle, int allocates) { find_plan(handle)->allocates = allocates; }
inline void set_plan_stream(cufftHandle handle, cudaStream_t stream) { find_plan(handle)->stream = stream; }
inline void get_version(int* version) { given(version) = CUFFT_VERSION; }
constexpr auto get_property = version_part<CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH>;
inline void refuse_callbacks(...) { refuse("setting an FFT's callback from a file that is not CUDA source"); }
inline void refuse_devices(...) { refuse("an FFT over several devices"); }

COCLPY_CUFFT_CALLS(COCLPY_DEFINE)
COCLPY_CUFFT_EXTENSIONS(COCLPY_DEFINE)

}  // namespace coclpy::libraries::fft
