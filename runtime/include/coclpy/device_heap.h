// malloc, free, new and delete in device code.
//
// The heap is its size, a cursor, a bitmap with a bit for each granule, and the granules. A thread
// claims a run of bits with atomics and gives them back if another got there first, so no thread
// ever waits for another, and freed neighbours merge by themselves.
#pragma once

#ifndef __CUDACC_RTC__
#include <stddef.h>
#include <stdlib.h>

#include <new>
#endif

#define COCLPY_HEAP_INLINE __attribute__((device, always_inline)) inline

extern "C" __attribute__((device, const)) void* __coclpy_heap();

namespace __coclpy {

class Heap {
public:
    COCLPY_HEAP_INLINE Heap() : header_(static_cast<Header*>(__coclpy_heap())) {
        const size_t bytes_per_word = 32 * sizeof(Granule) + sizeof(unsigned);
        const size_t overhead = sizeof(Header) + sizeof(Granule);
        const size_t words = header_->bytes < overhead ? 0 : (header_->bytes - overhead) / bytes_per_word;
        count_ = 32 * unsigned(words < kMaxWords ? words : kMaxWords);
        bitmap_ = reinterpret_cast<unsigned*>(header_ + 1);
        granules_ = reinterpret_cast<Granule*>(header_ + 1) + (count_ + 127) / 128;
    }

    COCLPY_HEAP_INLINE void* allocate(size_t bytes, size_t alignment) {
        if (bytes >= size_t(count_) * sizeof(Granule)) return nullptr;
        // One more granule, before the memory, describes the run.
        const size_t slack = alignment > sizeof(Granule) ? alignment : sizeof(Granule);
        const size_t length = (bytes + slack + sizeof(Granule) - 1) / sizeof(Granule);
        const unsigned start = length > count_ ? count_ : find_run(unsigned(length));
        if (start == count_) return nullptr;
        __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);
        Granule* memory = granules_ + start + 1;
        memory += (-reinterpret_cast<size_t>(memory) & (slack - 1)) / sizeof(Granule);
        memory[-1].start = start;
        memory[-1].length = unsigned(length);
        return memory;
    }

    COCLPY_HEAP_INLINE void deallocate(void* memory) {
        if (!memory) return;
        // Indexing from the heap tells the compiler that this is global memory.
        const size_t offset = reinterpret_cast<size_t>(memory) - reinterpret_cast<size_t>(granules_);
        if (offset > size_t(count_) * sizeof(Granule)) __builtin_trap();
        const Granule& run = granules_[offset / sizeof(Granule) - 1];
        const unsigned start = run.start, end = start + run.length;
        __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);
        release(start, end);
    }

private:
    struct alignas(16) Header {
        unsigned long long bytes;
        unsigned cursor;
    };
    struct alignas(16) Granule {
        unsigned start, length;
    };
    static constexpr size_t kMaxWords = size_t(1) << 25;

    // The bits of the word that holds `first`, from there up to `end`.
    COCLPY_HEAP_INLINE static unsigned mask(unsigned first, unsigned end) {
        const unsigned from_first = ~0u << first % 32;
        return end / 32 > first / 32 ? from_first : from_first & ~(~0u << end % 32);
    }

    COCLPY_HEAP_INLINE void release(unsigned start, unsigned end) {
#pragma clang loop unroll(disable)
        for (unsigned at = start; at < end; at = (at | 31) + 1) {
            __atomic_fetch_and(bitmap_ + at / 32, ~mask(at, end), __ATOMIC_RELAXED);
        }
    }

    // Gives 0 once the run is ours, or else the granule after one that is taken.
    COCLPY_HEAP_INLINE unsigned claim(unsigned start, unsigned end) {
#pragma clang loop unroll(disable)
        for (unsigned at = start; at < end; at = (at | 31) + 1) {
            const unsigned wanted = mask(at, end);
            const unsigned taken = __atomic_fetch_or(bitmap_ + at / 32, wanted, __ATOMIC_RELAXED) & wanted;
            if (taken) {
                __atomic_fetch_and(bitmap_ + at / 32, ~wanted | taken, __ATOMIC_RELAXED);
                release(start, at);
                return (at | 31) + 1 - __builtin_clz(taken);
            }
        }
        return 0;
    }

    // Tries every place once, from a cursor that hands each thread its own. Gives count_ on failure.
    COCLPY_HEAP_INLINE unsigned find_run(unsigned length) {
        unsigned start = __atomic_fetch_add(&header_->cursor, length, __ATOMIC_RELAXED) % count_;
        for (unsigned passed = 0; passed < count_;) {
            const unsigned next = start + length > count_ ? count_ : claim(start, start + length);
            if (!next) return start;
            passed += next - start;
            start = next == count_ ? 0 : next;
        }
        return count_;
    }

    Header* header_;
    unsigned* bitmap_;
    Granule* granules_;
    unsigned count_;
};

}  // namespace __coclpy

COCLPY_HEAP_INLINE void* __nv_aligned_device_malloc(size_t bytes, size_t alignment) {
    return __coclpy::Heap().allocate(bytes, alignment);
}

extern "C" {
COCLPY_HEAP_INLINE void* malloc(size_t bytes) { return __nv_aligned_device_malloc(bytes, 16); }
COCLPY_HEAP_INLINE void free(void* memory) { __coclpy::Heap().deallocate(memory); }
}

namespace std {
using ::free;
using ::malloc;
}  // namespace std

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winline-new-delete"

#define COCLPY_ALLOCATION_OPERATORS(NEW, DELETE)                                                  \
    COCLPY_HEAP_INLINE void* operator NEW(size_t bytes) { return malloc(bytes); }                 \
    COCLPY_HEAP_INLINE void* operator NEW(size_t bytes, const std::nothrow_t&) noexcept {         \
        return malloc(bytes);                                                                     \
    }                                                                                             \
    COCLPY_HEAP_INLINE void* operator NEW(size_t, void* place) noexcept { return place; }         \
    COCLPY_HEAP_INLINE void operator DELETE(void* memory) noexcept { free(memory); }              \
    COCLPY_HEAP_INLINE void operator DELETE(void* memory, size_t) noexcept { free(memory); }      \
    COCLPY_HEAP_INLINE void operator DELETE(void* memory, const std::nothrow_t&) noexcept {       \
        free(memory);                                                                             \
    }                                                                                             \
    COCLPY_HEAP_INLINE void operator DELETE(void*, void*) noexcept {}

#define COCLPY_ALIGNED_OPERATORS(NEW, DELETE)                                                     \
    COCLPY_HEAP_INLINE void* operator NEW(size_t bytes, std::align_val_t alignment) {             \
        return __nv_aligned_device_malloc(bytes, size_t(alignment));                              \
    }                                                                                             \
    COCLPY_HEAP_INLINE void operator DELETE(void* memory, std::align_val_t) noexcept {            \
        free(memory);                                                                             \
    }                                                                                             \
    COCLPY_HEAP_INLINE void operator DELETE(void* memory, size_t, std::align_val_t) noexcept {    \
        free(memory);                                                                             \
    }

COCLPY_ALLOCATION_OPERATORS(new, delete)
COCLPY_ALLOCATION_OPERATORS(new[], delete[])
#ifdef __cpp_aligned_new
COCLPY_ALIGNED_OPERATORS(new, delete)
COCLPY_ALIGNED_OPERATORS(new[], delete[])
#endif

#pragma clang diagnostic pop

#undef COCLPY_ALIGNED_OPERATORS
#undef COCLPY_ALLOCATION_OPERATORS
#undef COCLPY_HEAP_INLINE
