// nvcc's traits of extended lambdas. coclpy/compiler/frontend/lambda_kinds.py lists their places.
#pragma once
#pragma clang system_header

#if __cplusplus >= 201402L
namespace __coclpy {

template <class T>
constexpr bool is_listed_lambda(char kind, const char* list) {
  const char* name = __PRETTY_FUNCTION__;
  while (*name != '=') ++name;
  while (*list) {
    const char *entry = list + 1, *place = name + sizeof "=";
    while (*entry == *place) ++entry, ++place;
    if (*entry == '\n') return *list == kind;
    while (*list++ != '\n') continue;
  }
  return false;
}

}  // namespace __coclpy

#define __nv_is_extended_device_lambda_closure_type(...) \
  (::__coclpy::is_listed_lambda<__remove_cv(__VA_ARGS__)>('D', __COCLPY_LAMBDAS))
#define __nv_is_extended_host_device_lambda_closure_type(...) \
  (::__coclpy::is_listed_lambda<__remove_cv(__VA_ARGS__)>('H', __COCLPY_LAMBDAS))
// Here the host knows every lambda's result.
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) \
  __nv_is_extended_device_lambda_closure_type(__VA_ARGS__)
#endif
