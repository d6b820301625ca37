"""A user object ends once the program, its graphs and their launches have all let go."""

PROGRAM = """
#include <atomic>
#include <cassert>
#include <chrono>
#include <thread>
using namespace std::chrono_literals;
std::atomic<int> ended, may_finish;
bool has_ended() { return std::this_thread::sleep_for(50ms), ended; }
int main() {
  cudaUserObject_t object;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaGraphNode_t node;
  const cudaHostNodeParams wait = {[](void*) { while (!may_finish) std::this_thread::yield(); }};
  const auto destroy = [](void* flag) { ++*static_cast<std::atomic<int>*>(flag); };
  assert(!cudaUserObjectCreate(&object, &ended, destroy, 2, cudaUserObjectNoDestructorSync));
  cudaGraphCreate(&graph, 0);
  cudaGraphAddHostNode(&node, graph, nullptr, 0, &wait);
  assert(!cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  assert(cudaUserObjectRelease(object, 2) == cudaErrorInvalidValue);
  assert(!cudaUserObjectRelease(object) && !has_ended());
  cudaGraphInstantiate(&replay, graph);
  assert(!cudaGraphDestroy(graph) && !has_ended());
  cudaGraphLaunch(replay, 0);
  assert(!cudaGraphExecDestroy(replay) && !has_ended());
  may_finish = 1;
  cudaDeviceSynchronize();
  while (!has_ended()) {}
  assert(ended == 1 && cudaUserObjectRetain(object) == cudaErrorInvalidValue);
}
"""


def test_a_user_object_outlives_the_last_launch(run_cuda):
    assert run_cuda(PROGRAM).returncode == 0
