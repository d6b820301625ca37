// Vector routines. Included by routines.cuh for each element type T, whose real part is R.

// A reduction of one vector finds nothing when its step is not positive.
template <typename Reduction>
cublasStatus_t measure(cublasHandle_t handle, int n, Reduction reduction, typename Reduction::Result* result) {
  return run(handle, [&](Call call) { reduce(call, reduction.x.step > 0 ? n : 0, reduction, result, call.host_scalars); });
}

inline cublasStatus_t dot(cublasHandle_t handle, int n, Dot<T> product, T* result) {
  return run(handle, [&](Call call) { reduce(call, n, product, result, call.host_scalars); });
}

template <typename Sine>
cublasStatus_t rot(cublasHandle_t handle, int n, Vector<T> x, Vector<T> y, const R* c, const Sine* s) {
  return run(handle, [&](Call call) {
    Scalar<T> cosine = call.scalar<T>(c), sine = call.scalar<T>(s);
    rotate(call, n, x, y, cosine, sine, sine.conjugate(), cosine);
  });
}

COCLPY_EXPORT(COCLPY_INDEX_NAME(amax), int n, const T* x, int incx, int* result) {
  return measure(handle, n, Extreme<T>{{x, n, incx}, true}, result);
}

COCLPY_EXPORT(COCLPY_INDEX_NAME(amin), int n, const T* x, int incx, int* result) {
  return measure(handle, n, Extreme<T>{{x, n, incx}, false}, result);
}

COCLPY_EXPORT(COCLPY_NORM_NAME(asum), int n, const T* x, int incx, R* result) {
  return measure(handle, n, MagnitudeSum<T>{{x, n, incx}}, result);
}

COCLPY_EXPORT(COCLPY_NORM_NAME(nrm2), int n, const T* x, int incx, R* result) {
  return measure(handle, n, Norm<T>{{x, n, incx}}, result);
}

COCLPY_TWIN_ROUTINE((dot, dotc), int n, const T* x, int incx, const T* y, int incy, T* result) {
  return dot(handle, n, {{x, n, incx}, {y, n, incy}, true}, result);
}

COCLPY_ROUTINE(axpy, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  return run(handle, [&](Call call) { add_scaled<T>(call, n, call.scalar<T>(alpha), {x, n, incx}, {y, n, incy}); });
}

COCLPY_ROUTINE(copy, int n, const T* x, int incx, T* y, int incy) {
  return run(handle, [&](Call call) { transfer<T>(call, n, {x, n, incx}, {y, n, incy}, false); });
}

COCLPY_ROUTINE(swap, int n, T* x, int incx, T* y, int incy) {
  return run(handle, [&](Call call) { transfer<T>(call, n, {x, n, incx}, {y, n, incy}, true); });
}

COCLPY_ROUTINE(scal, int n, const T* alpha, T* x, int incx) {
  return run(handle, [&](Call call) { scale<T>(call, n, call.scalar<T>(alpha), {x, n, incx}); });
}

COCLPY_ROUTINE(rot, int n, T* x, int incx, T* y, int incy, const R* c, const T* s) {
  return rot(handle, n, {x, n, incx}, {y, n, incy}, c, s);
}

COCLPY_ROUTINE(rotg, T* a, T* b, R* c, T* s) {
  return run(handle, [&](Call call) {
    T first = call.read(a), second = call.read(b), sine;
    R cosine;
    make_rotation(first, second, cosine, sine);
    call.write(a, first), call.write(b, second), call.write(c, cosine), call.write(s, sine);
  });
}

#if COCLPY_IS_COMPLEX

COCLPY_ROUTINE(dotu, int n, const T* x, int incx, const T* y, int incy, T* result) {
  return dot(handle, n, {{x, n, incx}, {y, n, incy}, false}, result);
}

COCLPY_EXPORT(COCLPY_BY_REAL_NAME(scal), int n, const R* alpha, T* x, int incx) {
  return run(handle, [&](Call call) { scale<T>(call, n, call.scalar<T>(alpha), {x, n, incx}); });
}

COCLPY_EXPORT(COCLPY_BY_REAL_NAME(rot), int n, T* x, int incx, T* y, int incy, const R* c, const R* s) {
  return rot(handle, n, {x, n, incx}, {y, n, incy}, c, s);
}

#else

COCLPY_ROUTINE(rotm, int n, T* x, int incx, T* y, int incy, const T* param) {
  return run(handle, [&](Call call) {
    ModifiedRotation<T> h = call.read(reinterpret_cast<const ModifiedRotation<T>*>(param));
    if (h.flag == -2) return;
    h = h.spelled_out();
    rotate<T>(call, n, {x, n, incx}, {y, n, incy}, {h.h11}, {h.h12}, {-h.h21}, {h.h22});
  });
}

COCLPY_ROUTINE(rotmg, T* d1, T* d2, T* x1, const T* y1, T* param) {
  return run(handle, [&](Call call) {
    auto* rotation = reinterpret_cast<ModifiedRotation<T>*>(param);
    ModifiedRotation<T> h = call.read(rotation);
    T first = call.read(d1), second = call.read(d2), x = call.read(x1);
    make_modified_rotation(first, second, x, call.read(y1), h);
    call.write(d1, first), call.write(d2, second), call.write(x1, x), call.write(rotation, h);
  });
}

#endif
