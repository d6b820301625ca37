// What NVRTC has in place of the C and C++ libraries. Its sources define the rest themselves.
#pragma once
#pragma clang system_header

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
typedef __builtin_va_list va_list;

#define NULL __null
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) \
  ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

namespace std {

using ::ptrdiff_t;
using ::size_t;
struct nothrow_t {};
constexpr nothrow_t nothrow = {};
enum class align_val_t : size_t {};

template <class T>
constexpr __remove_reference_t(T)&& move(T&& value) noexcept {
  return static_cast<__remove_reference_t(T)&&>(value);
}
template <class T>
constexpr T&& forward(__remove_reference_t(T)& value) noexcept { return static_cast<T&&>(value); }
template <class T>
constexpr T&& forward(__remove_reference_t(T)&& value) noexcept { return static_cast<T&&>(value); }

template <class T>
class initializer_list {
  const T* first_ = nullptr;
  size_t count_ = 0;

 public:
  typedef T value_type;
  typedef const T &reference, &const_reference, *iterator, *const_iterator;
  typedef size_t size_type;

  constexpr initializer_list() noexcept = default;
  constexpr size_t size() const noexcept { return count_; }
  constexpr const T* begin() const noexcept { return first_; }
  constexpr const T* end() const noexcept { return first_ + count_; }
};

}  // namespace std
