// Resources of the program's that live for as long as a graph or a launch needs them.
#include <climits>
#include <thread>

#include "api/graph_nodes.h"

namespace coclpy {

struct UserObject : Uncopyable {
  UserObject(void* data, cudaHostFn_t destroy) : data(data), destroy(destroy) {}
  // As in CUDA, on another thread: this one may hold a lock that the program's code waits for.
  ~UserObject() { std::thread(destroy, data).detach(); }

  void* data;
  cudaHostFn_t destroy;
};

}  // namespace coclpy

using namespace coclpy;

namespace {

std::shared_ptr<UserObject> find_user_object(cudaUserObject_t handle, unsigned count) {
  const auto found = runtime().user_objects.find(handle);
  require(count > 0 && count <= INT_MAX && found != runtime().user_objects.end());
  std::shared_ptr<UserObject> object = found->second.lock();
  require(object != nullptr);
  return object;
}

void drop_references(UserReferences& holder, const std::shared_ptr<UserObject>& object,
                     unsigned count) {
  const auto held = holder.find(object);
  require(held != holder.end() && held->second >= count);
  if ((held->second -= count) == 0) holder.erase(held);
}

}  // namespace

cudaError_t cudaUserObjectCreate(cudaUserObject_t* handle, void* data, cudaHostFn_t destroy,
                                 unsigned count, unsigned flags) {
  return api([&] {
    require(handle && destroy && count > 0 && count <= INT_MAX &&
            flags == cudaUserObjectNoDestructorSync);
    // Not make_shared, whose memory the weak pointer would keep.
    const std::shared_ptr<UserObject> object(new UserObject(data, destroy));
    *handle = reinterpret_cast<cudaUserObject_t>(object.get());
    runtime().user_objects[*handle] = object;
    runtime().user_references[object] = count;
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t handle, unsigned count) {
  return api([&] { runtime().user_references[find_user_object(handle, count)] += count; });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t handle, unsigned count) {
  return api(
      [&] { drop_references(runtime().user_references, find_user_object(handle, count), count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t handle, unsigned count,
                                      unsigned flags) {
  return api([&] {
    require(flags <= cudaGraphUserObjectMove);
    UserReferences& held = find_graph(graph).user_references;
    const auto object = find_user_object(handle, count);
    if (flags) drop_references(runtime().user_references, object, count);
    held[object] += count;
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t handle, unsigned count) {
  return api([&] {
    drop_references(find_graph(graph).user_references, find_user_object(handle, count), count);
  });
}
