// Every device and the choice among them, for coclpy/native/devices.py.
#include "api/embedding.h"
#include "opencl/trials.h"

using namespace coclpy;

namespace {

std::string json_of(const Capabilities& device) {
  std::string fields;
  const auto add = [&](const char* name, const std::string& value) {
    fields += (fields.empty() ? "{" : ",") + json_text(name) + ":" + value;
  };
#define COCLPY_TEXT(name) add(#name, json_text(device.name))
#define COCLPY_NUMBER(name) add(#name, std::to_string(size_t(device.name)))
#define COCLPY_FLAG(name) add(#name, device.name ? "true" : "false")
  COCLPY_TEXT(name), COCLPY_TEXT(platform_name), COCLPY_TEXT(platform_version);
  COCLPY_TEXT(device_version), COCLPY_TEXT(driver_version);
  COCLPY_NUMBER(id), COCLPY_NUMBER(memory), COCLPY_NUMBER(warps), COCLPY_NUMBER(compute_units);
  COCLPY_NUMBER(global_bytes), COCLPY_NUMBER(max_allocation), COCLPY_NUMBER(local_bytes);
  COCLPY_NUMBER(max_work_group), COCLPY_NUMBER(ptx_level);
  COCLPY_FLAG(takes_any_size), COCLPY_FLAG(offers_zero_copy);
  COCLPY_FLAG(is_embedded), COCLPY_FLAG(is_cpu), COCLPY_FLAG(is_gpu);
  COCLPY_FLAG(shares_host_memory), COCLPY_FLAG(is_refused), COCLPY_FLAG(has_f64);
  COCLPY_FLAG(has_atomics64), COCLPY_FLAG(divides_exactly), COCLPY_FLAG(keeps_subnormals);
#undef COCLPY_TEXT
#undef COCLPY_NUMBER
#undef COCLPY_FLAG
  const size_t* items = device.max_work_items;
  add("max_work_items", "[" + std::to_string(items[0]) + "," + std::to_string(items[1]) + "," +
                            std::to_string(items[2]) + "]");
  add("has_vendor_extensions", device.dialect == Dialect::Plain ? "false" : "true");
  add("computes_f64_as_f32", computes_f64_as_f32(device) ? "true" : "false");
  add("faults", json_text(driver_faults(device)));
  add("build_options", json_text(device_options(device)));
  return fields + "}";
}

template <class List>
cudaError_t answer_with(const char** json, List list) {
  static thread_local std::string answer;
  return explained([&] {
    answer.clear();
    for (const Capabilities& device : list())
      answer += (answer.empty() ? "" : ",") + json_of(device);
    *json = (answer = "[" + answer + "]").c_str();
  });
}

}  // namespace

// Each gives a JSON list, which lasts until the thread's next such call.
extern "C" cudaError_t coclpyListDevices(const char** json) {
  return answer_with(json, [] { return ranked_devices(false); });
}

// `wanted` is written as COCLPY_DEVICE is, or is null for what the settings choose.
extern "C" cudaError_t coclpyChooseDevices(const char** json, const char* wanted) {
  return answer_with(json, [&] {
    return wanted ? matching_devices(ranked_devices(false), wanted, "") : visible_devices();
  });
}

// The bits are for native warps, the driver's own fma, RDNA 3's products, images, mirrors and progress.
extern "C" cudaError_t coclpyRunTrials(int* verdicts, int index, const char* warp_probe) {
  return explained([&] {
    const Capabilities capabilities = ranked_devices(false).at(index);
    Device device(capabilities, -1);
    *verdicts = has_native_warps(device, [&] { return warp_probe; });
    *verdicts |= has_exact_fma(device) << 1 | device.has_wave_products.value_or(false) << 2;
    *verdicts |= has_texture_units(device) << 3;
    *verdicts |= device.mirrors.is_offered_for({0, SIZE_MAX, MemoryKind::Managed, &device}) << 4;
    *verdicts |= (*verdicts & 1 && has_independent_warps(device)) << 5;
  });
}
