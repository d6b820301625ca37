// NCCL. Data goes through the host, and a call or a group returns when it is done. Every rank reduces in
// the order of ranks, so all get the same bits.
#include <nccl.h>

#include <functional>
#include <random>
#include <set>

#include "../common/staging.cuh"
#include "post.cuh"

struct ncclComm {
  uint64_t id;
  int ranks, rank, device;
  std::vector<int> processes;  // By rank.
  std::map<int, std::pair<const void*, std::string>> scales;  // By operation: a number on the device, or its bytes.
  uint64_t splits = 0;
};

namespace coclpy::libraries::collectives {

using Status = ncclResult_t;
using Type = ncclDataType_t;

inline Status translate(Failure failure) {
  constexpr Status kStatuses[] = {ncclInvalidUsage, ncclInvalidArgument, ncclInvalidUsage, ncclSystemError, ncclUnhandledCudaError};
  return kStatuses[int(failure)];
}

template <typename Work>
void with_type(Type type, Work work) {
  switch (type) {
    case ncclInt8: return work(int8_t());
    case ncclUint8: return work(uint8_t());
    case ncclInt32: return work(int32_t());
    case ncclUint32: return work(uint32_t());
    case ncclInt64: return work(int64_t());
    case ncclUint64: return work(uint64_t());
    case ncclFloat16: return work(__half());
    case ncclFloat32: return work(float());
    case ncclFloat64: return work(double());
    case ncclBfloat16: return work(__nv_bfloat16());
    default: throw Failure::invalid_value;
  }
}

inline size_t size_of(Type type) {
  size_t size;
  return with_type(type, [&](auto value) { size = sizeof value; }), size;
}

// One rank's part in an operation, in steps. No rank of a group begins a step until all have ended the one before,
// and the first step never waits.
struct Part {
  const ncclComm* comm;
  bool is_direct;
  std::vector<std::function<void()>> steps;
};

thread_local int group_depth = 0;
thread_local std::vector<Part> group;

// Sends and receives come first, all together. Then each round takes the next collective of every communicator.
inline void run_group() {
  std::map<const ncclComm*, int> turns;
  std::map<int, std::vector<Part>> rounds;
  for (Part& part : std::exchange(group, {})) rounds[part.is_direct ? 0 : ++turns[part.comm]].push_back(std::move(part));
  for (const auto& [turn, parts] : rounds)
    for (size_t step = 0; step < 3; ++step)
      for (const Part& part : parts)
        if (step < part.steps.size()) part.steps[step]();
  Post::get().finish_sending();
}

inline void submit(Part part) {
  group.push_back(std::move(part));
  if (group_depth == 0) run_group();
}

struct Identity {
  uint64_t communicator, process_token;
  int process;
};

inline uint64_t random_word() { return uint64_t(std::random_device()()) << 32 | std::random_device()(); }

inline uint64_t process_token() {
  static const uint64_t token = random_word();
  return token;
}

inline void new_id(ncclUniqueId* id) {
  const Identity identity = {random_word(), process_token(), Mpi::is_running() ? Mpi().rank() : kThisProcess};
  memcpy(&(given(id) = {}), &identity, sizeof identity);
}

// The process that made the id learns where each rank lives, and tells them all.
inline void join(ncclComm_t* made, int ranks, ncclUniqueId id, int rank, ncclConfig_t* = nullptr) {
  require(made && rank >= 0 && rank < ranks);
  Identity root;
  memcpy(&root, &id, sizeof root);
  const bool is_home = root.process_token == process_token();
  if (!is_home && (root.process == kThisProcess || !Mpi::is_running())) refuse("NCCL between processes that have not called MPI_Init");
  ncclComm* comm = *made = new ncclComm{root.communicator, ranks, rank, 0, std::vector<int>(ranks, kThisProcess)};
  check(cudaGetDevice(&comm->device));
  if (root.process == kThisProcess) return;
  auto announce = [=] { Post::get().send({comm->id, Subject::joining, rank, 0}, std::to_string(Mpi().rank()), root.process); };
  auto call_the_roll = [=] {
    static std::mutex mutex;
    static std::set<uint64_t> called;
    if (std::lock_guard<std::mutex> turn(mutex); !is_home || !called.insert(comm->id).second) return;
    std::vector<int> found;
    for (int each = 0; each < ranks; ++each) found.push_back(std::stoi(Post::get().receive({comm->id, Subject::joining, each, 0})));
    for (int each = 0; each < ranks; ++each)
      Post::get().send({comm->id, Subject::roster, 0, each}, {reinterpret_cast<char*>(found.data()), ranks * sizeof(int)}, found[each]);
  };
  auto learn = [=] { Post::get().receive({comm->id, Subject::roster, 0, rank}).copy(reinterpret_cast<char*>(comm->processes.data()), ranks * sizeof(int)); };
  submit({comm, true, {announce, call_the_roll, learn}});
}

inline void join_all(ncclComm_t* comms, int count, const int* devices) {
  int known;
  check(cudaGetDeviceCount(&known));
  require(comms && count > 0);
  for (int rank = 0; rank < count; ++rank) require(unsigned(devices ? devices[rank] : rank) < unsigned(known));
  const uint64_t id = random_word();
  for (int rank = 0; rank < count; ++rank)
    comms[rank] = new ncclComm{id, count, rank, devices ? devices[rank] : rank, std::vector<int>(count, kThisProcess)};
}

// One rank's view of one call.
struct Exchange {
  ncclComm* comm;
  cudaStream_t stream;
  Type type;
  size_t bytes;
  Subject subject = Subject::collective;

  Exchange(ncclComm* comm, cudaStream_t stream, Type type, size_t count, int peer = 0)
      : comm(comm), stream(stream), type(type), bytes(count * size_of(type)) {
    require(peer >= 0 && peer < given(comm).ranks);
  }

  // The default stream is that of the communicator's device.
  void copy(void* to, const void* from, size_t size) const {
    int before;
    check(cudaGetDevice(&before));
    if (before != comm->device) check(cudaSetDevice(comm->device));
    const std::shared_ptr<void> restore(nullptr, [&](void*) { if (before != comm->device) cudaSetDevice(before); });
    copy_columns(stream, to, size, from, size, size, 1);
  }

  std::string read(const void* in, Index block = 0) const {
    std::string data(bytes, 0);
    return copy(data.data(), static_cast<const char*>(in) + block * bytes, bytes), data;
  }

  void write(void* out, const std::string& data, Index block = 0) const { copy(static_cast<char*>(out) + block * bytes, data.data(), bytes); }
  void send(int to, std::string data) const { Post::get().send({comm->id, subject, comm->rank, to}, std::move(data), comm->processes[to]); }

  void send_to_all(const std::string& data) const {
    for (int to = 0; to < comm->ranks; ++to) send(to, data);
  }

  std::string receive(int from) const {
    std::string data = Post::get().receive({comm->id, subject, from, comm->rank});
    if (data.size() != bytes) refuse("an NCCL call whose ranks give different sizes");
    return data;
  }

  // 16-bit numbers are added up in float, and integers wrap.
  template <typename Work>
  void each_element(std::string& data, Work work) const {
    with_type(type, [&](auto none) {
      using T = decltype(none);
      using Wide = std::conditional_t<std::is_class_v<T>, float, T>;
      work(reinterpret_cast<T*>(data.data()), bytes / sizeof(T), Wide());
    });
  }

  std::string contribution(const void* in, ncclRedOp_t operation, Index block = 0) const {
    std::string data = read(in, block);
    if (operation < ncclNumOps) return data;
    auto [on_device, scale] = comm->scales.at(operation);
    if (on_device) copy(scale.data(), on_device, scale.size());
    each_element(data, [&, factor = scale.data()](auto* values, size_t count, auto wide) {
      using Wide = decltype(wide);
      for (size_t i = 0; i < count; ++i) values[i] = Wide(values[i]) * Wide(*reinterpret_cast<decltype(values)>(factor));
    });
    return data;
  }

  std::string reduced(ncclRedOp_t operation) const {
    std::string result(bytes, 0);
    each_element(result, [&](auto* values, size_t count, auto wide) {
      using Wide = decltype(wide);
      std::vector<Wide> totals(count);
      for (int from = 0; from < comm->ranks; ++from) {
        std::string data = receive(from);
        for (size_t i = 0; i < count; ++i) {
          const Wide a = totals[i], b = reinterpret_cast<decltype(values)>(data.data())[i];
          totals[i] = from == 0 ? b : operation == ncclProd ? Wide(a * b) : operation == ncclMax ? std::max(a, b) : operation == ncclMin ? std::min(a, b) : Wide(a + b);
        }
      }
      for (size_t i = 0; i < count; ++i) values[i] = operation == ncclAvg ? Wide(totals[i] / comm->ranks) : totals[i];
    });
    return result;
  }

  void run(std::function<void()> give, std::function<void()> take, ncclRedOp_t operation = ncclSum) const {
    require(unsigned(operation) < ncclNumOps || comm->scales.count(operation));
    submit({comm, subject == Subject::direct, {std::move(give), std::move(take)}});
  }
};

#define COCLPY_BUFFERS const void *in, void *out, size_t count, Type type

inline void all_reduce(COCLPY_BUFFERS, ncclRedOp_t operation, ncclComm_t comm, cudaStream_t stream) {
  const Exchange it(comm, stream, type, count);
  it.run([=] { it.send_to_all(it.contribution(in, operation)); }, [=] { it.write(out, it.reduced(operation)); }, operation);
}

inline void reduce(COCLPY_BUFFERS, ncclRedOp_t operation, int root, ncclComm_t comm, cudaStream_t stream) {
  const Exchange it(comm, stream, type, count, root);
  it.run([=] { it.send(root, it.contribution(in, operation)); },
         [=] { if (comm->rank == root) it.write(out, it.reduced(operation)); }, operation);
}

inline void reduce_scatter(COCLPY_BUFFERS, ncclRedOp_t operation, ncclComm_t comm, cudaStream_t stream) {
  const Exchange it(comm, stream, type, count);
  it.run([=] { for (int to = 0; to < comm->ranks; ++to) it.send(to, it.contribution(in, operation, to)); },
         [=] { it.write(out, it.reduced(operation)); }, operation);
}

inline void all_gather(COCLPY_BUFFERS, ncclComm_t comm, cudaStream_t stream) {
  const Exchange it(comm, stream, type, count);
  it.run([=] { it.send_to_all(it.read(in)); },
         [=] { for (int from = 0; from < comm->ranks; ++from) it.write(out, it.receive(from), from); });
}

inline void broadcast(COCLPY_BUFFERS, int root, ncclComm_t comm, cudaStream_t stream) {
  const Exchange it(comm, stream, type, count, root);
  it.run([=] { if (comm->rank == root) it.send_to_all(it.read(in)); }, [=] { it.write(out, it.receive(root)); });
}

inline void broadcast_in_place(void* data, size_t count, Type type, int root, ncclComm_t comm, cudaStream_t stream) {
  broadcast(data, data, count, type, root, comm, stream);
}

inline void send(const void* in, size_t count, Type type, int peer, ncclComm_t comm, cudaStream_t stream) {
  Exchange it(comm, stream, type, count, peer);
  it.subject = Subject::direct;
  it.run([=] { it.send(peer, it.read(in)); }, [] {});
}

inline void receive(void* out, size_t count, Type type, int peer, ncclComm_t comm, cudaStream_t stream) {
  Exchange it(comm, stream, type, count, peer);
  it.subject = Subject::direct;
  it.run([] {}, [=] { it.write(out, it.receive(peer)); });
}

inline void split(ncclComm_t comm, int colour, int key, ncclComm_t* made, ncclConfig_t*) {
  const Exchange it(comm, nullptr, ncclInt32, 2);
  const uint64_t id = std::mt19937_64(comm->id + (++comm->splits << 32) + colour)();
  const int own[] = {colour, key};
  given(made) = nullptr;
  it.run([=] { it.send_to_all({reinterpret_cast<const char*>(own), sizeof own}); }, [=] {
    std::multimap<int, int> members;
    for (int from = 0; from < comm->ranks; ++from) {
      int theirs[2];
      it.receive(from).copy(reinterpret_cast<char*>(theirs), sizeof theirs);
      if (theirs[0] == colour) members.emplace(theirs[1], from);
    }
    if (colour == NCCL_SPLIT_NOCOLOR) return;
    ncclComm& part = *(*made = new ncclComm{id, int(members.size()), 0, comm->device});
    for (const auto& [_, rank] : members) {
      if (rank == comm->rank) part.rank = part.processes.size();
      part.processes.push_back(comm->processes[rank]);
    }
  });
}

inline void create_scaled_sum(ncclRedOp_t* operation, void* scalar, Type type, ncclScalarResidence_t residence, ncclComm_t comm) {
  require(operation && scalar);
  auto& scales = given(comm).scales;
  const bool is_on_device = residence == ncclScalarDevice;
  *operation = ncclRedOp_t(scales.empty() ? ncclNumOps : scales.rbegin()->first + 1);
  scales[*operation] = {is_on_device ? scalar : nullptr,
                        is_on_device ? std::string(size_of(type), 0) : std::string(static_cast<char*>(scalar), size_of(type))};
}

// A group that is still open may hold a call that uses it.
inline void destroy_scaled_sum(ncclRedOp_t operation, ncclComm_t comm) {
  require(given(comm).scales.count(operation));
  submit({comm, false, {[=] { comm->scales.erase(operation); }}});
}

template <auto kMember>
void get(ncclComm_t comm, int* value) { given(value) = given(comm).*kMember; }

inline void allocate_buffer(void** memory, size_t size) { check(cudaMalloc(&given(memory), size)); }
inline void free_buffer(void* memory) { check(cudaFree(memory)); }
// Registering only speeds up NVIDIA's transports.
inline void register_buffer(ncclComm_t, void* memory, size_t, void** handle) { given(handle) = memory; }

inline void get_version(int* version) { given(version) = NCCL_VERSION_CODE; }
inline void no_error(ncclComm_t, ncclResult_t* error) { given(error) = ncclSuccess; }

COCLPY_NCCL_CALLS(COCLPY_DEFINE)

extern "C" Status ncclGroupStart() { return ++group_depth, ncclSuccess; }

extern "C" Status ncclGroupEnd() {
  if (group_depth == 0) return ncclInvalidUsage;
  return --group_depth ? ncclSuccess : guarded(translate, run_group);
}

}  // namespace coclpy::libraries::collectives

const char* ncclGetErrorString(ncclResult_t result) {
  static const char* const kTexts[] = {"no error", "a CUDA call failed", "a system call failed", "internal error",
                                       "invalid argument", "invalid usage", "another rank failed", "in progress"};
  return unsigned(result) < std::size(kTexts) ? kTexts[result] : "unknown result code";
}

const char* ncclGetLastError(ncclComm_t) { return ""; }
