// Cooperative groups: the block, its tiles, coalesced groups and the grid.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#include "cuda_runtime.h"

#if defined(__CUDA__)
#pragma clang system_header

// OpenCL promises no progress between work-groups, and has no barrier for part of one.
__COCLPY_PURE unsigned __coclpy_is_cooperative();
__COCLPY_PURE unsigned* __coclpy_grid();
__COCLPY_EFFECT unsigned __coclpy_grid_arrive(unsigned* arrivals, unsigned share);
__COCLPY_EFFECT void __coclpy_grid_wait(unsigned* arrivals, unsigned seen);
__COCLPY_EFFECT void __coclpy_unsupported_an_exchange_in_a_tile_wider_than_a_warp();

namespace cooperative_groups {
// CCCL declares the groups itself, in a namespace of this name.
namespace __v1 {

namespace details {

__COCLPY_DEVICE unsigned lanes_below() { return (1u << __coclpy::lane()) - 1; }
__COCLPY_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }

// The `size` aligned lanes around this one.
__COCLPY_DEVICE unsigned tile_mask(unsigned size) {
  return size >= 32 ? ~0u : ((1u << size) - 1) << (__coclpy::lane() & -size);
}

// A value for each warp of the block. A tile of several warps trades through those of its own.
template <class T>
__COCLPY_DEVICE T* warp_slots() {
  __shared__ __align__(alignof(T)) char slots[32 * sizeof(T)];
  return (T*)slots;
}

struct Access;

}  // namespace details

// A block, or some lanes of a warp, chosen at run time.
class thread_group {
 public:
  __COCLPY_DEVICE void sync() const { is_block() ? __syncthreads() : __syncwarp(mask_); }
  __COCLPY_DEVICE unsigned long long thread_rank() const {
    return is_block() ? __coclpy::thread_rank() : __popc(mask_ & details::lanes_below());
  }
  __COCLPY_DEVICE unsigned long long num_threads() const {
    return is_block() ? details::block_size() : __popc(mask_);
  }
  __COCLPY_DEVICE unsigned long long size() const { return num_threads(); }

 protected:
  friend struct details::Access;
  __COCLPY_DEVICE thread_group() : is_block_(true), mask_(0) {}
  __COCLPY_DEVICE explicit thread_group(unsigned mask) : is_block_(false), mask_(mask) {}
  __COCLPY_DEVICE bool is_block() const { return is_block_; }

  bool is_block_;
  unsigned mask_;
};

// Memory that NVIDIA's tiles of several warps need. Ours find their own.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  static __COCLPY_DEVICE void sync() { __syncthreads(); }
  static __COCLPY_DEVICE arrival_token barrier_arrive() { return {}; }
  static __COCLPY_DEVICE void barrier_wait(arrival_token&&) { sync(); }
  static __COCLPY_DEVICE unsigned thread_rank() { return __coclpy::thread_rank(); }
  static __COCLPY_DEVICE unsigned num_threads() { return details::block_size(); }
  static __COCLPY_DEVICE unsigned size() { return num_threads(); }
  static __COCLPY_DEVICE dim3 group_index() { return blockIdx; }
  static __COCLPY_DEVICE dim3 thread_index() { return threadIdx; }
  static __COCLPY_DEVICE dim3 dim_threads() { return blockDim; }
  static __COCLPY_DEVICE dim3 group_dim() { return blockDim; }

 private:
  friend __device__ thread_block this_thread_block();
  __COCLPY_DEVICE thread_block() {}
};

__COCLPY_DEVICE thread_block this_thread_block() { return thread_block(); }
template <unsigned MaxBlockSize>
__COCLPY_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return this_thread_block();
}

class grid_group {
 public:
  typedef unsigned arrival_token;

  static __COCLPY_DEVICE bool is_valid() { return __coclpy_is_cooperative(); }
  static __COCLPY_DEVICE void sync() { barrier_wait(barrier_arrive()); }
  static __COCLPY_DEVICE arrival_token barrier_arrive() {
    __syncthreads();
    if (__coclpy::thread_rank() != 0 || !is_valid()) return 0;
    const unsigned share = block_rank() ? 1 : 0x80000000u - (num_blocks() - 1);
    return __coclpy_grid_arrive(__coclpy_grid(), share);
  }
  static __COCLPY_DEVICE void barrier_wait(arrival_token&& seen) {
    if (!is_valid()) __trap();
    if (__coclpy::thread_rank() == 0) __coclpy_grid_wait(__coclpy_grid(), seen);
    __syncthreads();
  }
  static __COCLPY_DEVICE unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __COCLPY_DEVICE unsigned long long thread_rank() {
    return block_rank() * details::block_size() + __coclpy::thread_rank();
  }
  static __COCLPY_DEVICE unsigned long long num_blocks() {
    return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
  }
  static __COCLPY_DEVICE unsigned long long num_threads() {
    return num_blocks() * details::block_size();
  }
  static __COCLPY_DEVICE unsigned long long size() { return num_threads(); }
  static __COCLPY_DEVICE dim3 block_index() { return blockIdx; }
  static __COCLPY_DEVICE dim3 dim_blocks() { return gridDim; }
  static __COCLPY_DEVICE dim3 group_dim() { return gridDim; }
  static __COCLPY_DEVICE dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  static __COCLPY_DEVICE dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
};

__COCLPY_DEVICE grid_group this_grid() { return grid_group(); }

namespace details {

// What tiles and coalesced groups share. `Group` gives `lanes()`, and `by_rank()`, which turns a
// mask of lanes into a mask of ranks.
template <class Group>
class WarpGroup : public thread_group {
 public:
  __COCLPY_DEVICE void sync() const { __syncwarp(lanes()); }
  __COCLPY_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  __COCLPY_DEVICE unsigned meta_group_size() const { return meta_size_; }
  __COCLPY_DEVICE int any(int predicate) const { return __any_sync(lanes(), predicate); }
  __COCLPY_DEVICE int all(int predicate) const { return __all_sync(lanes(), predicate); }
  __COCLPY_DEVICE unsigned ballot(int predicate) const {
    return self().by_rank(__ballot_sync(lanes(), predicate));
  }
  template <class T>
  __COCLPY_DEVICE unsigned match_any(T value) const {
    return self().by_rank(__coclpy::match_any(lanes(), value));
  }
  template <class T>
  __COCLPY_DEVICE unsigned match_all(T value, int& all_equal) const {
    const unsigned peers = match_any(value);
    all_equal = peers == ballot(1);
    return all_equal ? peers : 0;
  }

 protected:
  friend struct Access;
  __COCLPY_DEVICE WarpGroup(unsigned mask, unsigned meta_rank, unsigned meta_size)
      : thread_group(mask), meta_rank_(meta_rank), meta_size_(meta_size) {}
  __COCLPY_DEVICE const Group& self() const { return static_cast<const Group&>(*this); }
  __COCLPY_DEVICE unsigned lanes() const { return self().member_lanes(); }

  unsigned meta_rank_, meta_size_;
};

// Lets this header's functions at what programs should not touch.
struct Access {
  template <class Group, class... Arguments>
  static __COCLPY_DEVICE Group make(Arguments... arguments) { return Group(arguments...); }
  template <class Group>
  static __COCLPY_DEVICE unsigned lanes(const WarpGroup<Group>& group) { return group.lanes(); }
  static __COCLPY_DEVICE unsigned lanes(const thread_group& group) {
    return group.is_block() ? ~0u : group.mask_;
  }
};

}  // namespace details

class coalesced_group : public details::WarpGroup<coalesced_group> {
 public:
  __COCLPY_DEVICE unsigned thread_rank() const { return __popc(mask_ & details::lanes_below()); }
  __COCLPY_DEVICE unsigned num_threads() const { return __popc(mask_); }
  __COCLPY_DEVICE unsigned size() const { return num_threads(); }

  template <class T>
  __COCLPY_DEVICE T shfl(T value, unsigned rank) const {
    return __coclpy::shuffle_index(mask_, value, __fns(mask_, 0, rank + 1), 32);
  }
  template <class T>
  __COCLPY_DEVICE T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }
  template <class T>
  __COCLPY_DEVICE T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }

 private:
  friend struct details::Access;
  friend class details::WarpGroup<coalesced_group>;
  __COCLPY_DEVICE coalesced_group(unsigned mask, unsigned meta_rank, unsigned meta_size)
      : WarpGroup(mask, meta_rank, meta_size) {}
  __COCLPY_DEVICE unsigned member_lanes() const { return mask_; }
  __COCLPY_DEVICE unsigned by_rank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned left = mask_, bit = 1; left; left &= left - 1, bit <<= 1)
      if (lanes & left & -left) ranks |= bit;
    return ranks;
  }
};

__COCLPY_DEVICE coalesced_group coalesced_threads() {
  return details::Access::make<coalesced_group>(__activemask(), 0, 1);
}

// The parent only matters to NVIDIA's layout, so tiles of one size convert to each other.
template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public details::WarpGroup<thread_block_tile<Size, void>> {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");

 public:
  static __COCLPY_DEVICE unsigned thread_rank() { return __coclpy::thread_rank() % Size; }
  static __COCLPY_DEVICE constexpr unsigned num_threads() { return Size; }
  static __COCLPY_DEVICE constexpr unsigned size() { return Size; }

  template <class T>
  __COCLPY_DEVICE T shfl(T value, int rank) const {
    if (Size <= 32) return __coclpy::shuffle_index(member_lanes(), value, rank, Size);
    T& slot = details::warp_slots<T>()[__coclpy::thread_rank() / Size * Size / 32];
    if (thread_rank() == rank % Size) slot = value;
    sync();
    value = slot;
    sync();
    return value;
  }
  template <class T>
  __COCLPY_DEVICE T shfl_down(T value, unsigned delta) const {
    return __coclpy::shuffle_down(member_lanes(), value, delta, Size);
  }
  template <class T>
  __COCLPY_DEVICE T shfl_up(T value, unsigned delta) const {
    return __coclpy::shuffle_up(member_lanes(), value, delta, Size);
  }
  template <class T>
  __COCLPY_DEVICE T shfl_xor(T value, unsigned flip) const {
    return __coclpy::shuffle_xor(member_lanes(), value, flip, Size);
  }
  static __COCLPY_DEVICE void sync() {
    if (Size > 32) count_in_wide_tile(0);
    else __syncwarp(member_lanes());
  }
  static __COCLPY_DEVICE int any(int predicate) {
    return Size > 32 ? count_in_wide_tile(predicate != 0) != 0 : __any_sync(member_lanes(), predicate);
  }
  static __COCLPY_DEVICE int all(int predicate) { return !any(!predicate); }

 protected:
  // Each tile of each size has a barrier of its own, after PTX's 16.
  static __COCLPY_DEVICE unsigned count_in_wide_tile(unsigned vote) {
    return __coclpy_named_barrier(16 + (1024 + __coclpy::thread_rank()) / Size, Size, vote, true);
  }
  friend struct details::Access;
  friend class details::WarpGroup<thread_block_tile>;
  __COCLPY_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : details::WarpGroup<thread_block_tile>(details::tile_mask(Size), meta_rank, meta_size) {}
  static __COCLPY_DEVICE unsigned member_lanes() {
    if (Size > 32) __coclpy_unsupported_an_exchange_in_a_tile_wider_than_a_warp();
    return details::tile_mask(Size);
  }
  static __COCLPY_DEVICE unsigned by_rank(unsigned lanes) {
    return lanes >> (__coclpy::lane() & -Size);
  }
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
  friend struct details::Access;
  __COCLPY_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : thread_block_tile<Size, void>(meta_rank, meta_size) {}
};

template <unsigned Size, class Parent>
__COCLPY_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return details::Access::make<thread_block_tile<Size, Parent>>(
      (unsigned)parent.thread_rank() / Size, ((unsigned)parent.size() + Size - 1) / Size);
}

__COCLPY_DEVICE thread_block_tile<1> this_thread() {
  return tiled_partition<1>(this_thread_block());
}

// Consecutive runs of `size` threads, which is a power of two up to 32.
__COCLPY_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  if (size == 0 || size > 32 || (size & (size - 1))) __trap();
  const unsigned rank = parent.thread_rank(), count = parent.size();
  unsigned left = details::Access::lanes(parent), mask = 0;
  for (unsigned index = rank & ~31u; left && index < count; left &= left - 1, ++index)
    if ((index ^ rank) < size) mask |= left & -left;
  return details::Access::make<coalesced_group>(mask, rank / size, (count + size - 1) / size);
}

namespace details {

// Gives each lane the `value` that the last lane of one of the tile's warps has, in their order.
template <unsigned Size, class T>
__COCLPY_DEVICE T gather_from_warps(const thread_block_tile<Size>& tile, T value) {
  const unsigned warp = __coclpy::thread_rank() / 32, lane = __coclpy::lane();
  if (lane == 31) warp_slots<T>()[warp] = value;
  tile.sync();
  value = warp_slots<T>()[(warp & -(Size / 32)) + lane % (Size / 32)];
  tile.sync();
  return value;
}

template <unsigned Size>
__COCLPY_DEVICE thread_block_tile<Size> own_tile() {
  return tiled_partition<Size>(this_thread_block());
}

}  // namespace details

template <class Group, class Label>
__COCLPY_DEVICE coalesced_group labeled_partition(const details::WarpGroup<Group>& parent,
                                                  Label label) {
  const unsigned lanes = details::Access::lanes(parent), peers = __coclpy::match_any(lanes, label);
  const unsigned first = peers & -peers;
  const unsigned leaders = __ballot_sync(lanes, first >> __coclpy::lane() & 1);
  return details::Access::make<coalesced_group>(peers, __popc(leaders & (first - 1)),
                                                __popc(leaders));
}

template <class Group>
__COCLPY_DEVICE coalesced_group binary_partition(const details::WarpGroup<Group>& parent,
                                                 bool predicate) {
  const unsigned peers = __coclpy::match_any(details::Access::lanes(parent), (int)predicate);
  return details::Access::make<coalesced_group>(peers, predicate, 2);
}

template <class Group>
__COCLPY_DEVICE void sync(const Group& group) { group.sync(); }
template <class Group>
__COCLPY_DEVICE void synchronize(const Group& group) { group.sync(); }
template <class Group>
__COCLPY_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
__COCLPY_DEVICE auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
__COCLPY_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
__COCLPY_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function,
                                          Arguments&&... arguments)
    -> decltype(function(static_cast<Arguments&&>(arguments)...)) {
  decltype(function(static_cast<Arguments&&>(arguments)...)) result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace __v1
using namespace __v1;
}  // namespace cooperative_groups

#endif
#endif
