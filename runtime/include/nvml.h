/* NVML's queries. Each gives a true value, or NVML_ERROR_NOT_SUPPORTED where OpenCL cannot tell. */
#ifndef __nvml_nvml_h__
#define __nvml_nvml_h__

#include "coclpy/api.h"

#define NVML_API_VERSION 12
#define NVML_DEVICE_NAME_BUFFER_SIZE 64
#define NVML_DEVICE_NAME_V2_BUFFER_SIZE 96
#define NVML_DEVICE_UUID_BUFFER_SIZE 80
#define NVML_DEVICE_UUID_V2_BUFFER_SIZE 96
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE 32
#define NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE 80

typedef struct nvmlDevice_st* nvmlDevice_t;

typedef enum nvmlReturn_enum {
  NVML_SUCCESS = 0,
  NVML_ERROR_UNINITIALIZED = 1,
  NVML_ERROR_INVALID_ARGUMENT = 2,
  NVML_ERROR_NOT_SUPPORTED = 3,
  NVML_ERROR_NO_PERMISSION = 4,
  NVML_ERROR_ALREADY_INITIALIZED = 5,
  NVML_ERROR_NOT_FOUND = 6,
  NVML_ERROR_INSUFFICIENT_SIZE = 7,
  NVML_ERROR_DRIVER_NOT_LOADED = 9,
  NVML_ERROR_LIBRARY_NOT_FOUND = 12,
  NVML_ERROR_FUNCTION_NOT_FOUND = 13,
  NVML_ERROR_GPU_IS_LOST = 15,
  NVML_ERROR_UNKNOWN = 999
} nvmlReturn_t;

typedef enum nvmlClockType_enum {
  NVML_CLOCK_GRAPHICS,
  NVML_CLOCK_SM,
  NVML_CLOCK_MEM,
  NVML_CLOCK_VIDEO
} nvmlClockType_t;

typedef enum nvmlClockId_enum {
  NVML_CLOCK_ID_CURRENT,
  NVML_CLOCK_ID_APP_CLOCK_TARGET,
  NVML_CLOCK_ID_APP_CLOCK_DEFAULT,
  NVML_CLOCK_ID_CUSTOMER_BOOST_MAX
} nvmlClockId_t;

typedef enum nvmlTemperatureSensors_enum { NVML_TEMPERATURE_GPU } nvmlTemperatureSensors_t;

typedef enum nvmlTemperatureThresholds_enum {
  NVML_TEMPERATURE_THRESHOLD_SHUTDOWN,
  NVML_TEMPERATURE_THRESHOLD_SLOWDOWN
} nvmlTemperatureThresholds_t;

typedef enum nvmlSamplingType_enum {
  NVML_TOTAL_POWER_SAMPLES,
  NVML_GPU_UTILIZATION_SAMPLES,
  NVML_MEMORY_UTILIZATION_SAMPLES
} nvmlSamplingType_t;

typedef enum nvmlValueType_enum {
  NVML_VALUE_TYPE_DOUBLE,
  NVML_VALUE_TYPE_UNSIGNED_INT,
  NVML_VALUE_TYPE_UNSIGNED_LONG,
  NVML_VALUE_TYPE_UNSIGNED_LONG_LONG
} nvmlValueType_t;

typedef union nvmlValue_st {
  double dVal;
  unsigned uiVal;
  unsigned long ulVal;
  unsigned long long ullVal;
} nvmlValue_t;

typedef struct nvmlSample_st {
  unsigned long long timeStamp;
  nvmlValue_t sampleValue;
} nvmlSample_t;

typedef struct nvmlMemory_st {
  unsigned long long total, free, used;
} nvmlMemory_t;

typedef struct nvmlUtilization_st {
  unsigned gpu, memory;
} nvmlUtilization_t;

#define nvmlClocksThrottleReasonNone 0x00ULL
#define nvmlClocksThrottleReasonGpuIdle 0x01ULL
#define nvmlClocksThrottleReasonApplicationsClocksSetting 0x02ULL
#define nvmlClocksThrottleReasonSwPowerCap 0x04ULL
#define nvmlClocksThrottleReasonHwSlowdown 0x08ULL
#define nvmlClocksThrottleReasonSyncBoost 0x10ULL
#define nvmlClocksThrottleReasonSwThermalSlowdown 0x20ULL
#define nvmlClocksThrottleReasonHwThermalSlowdown 0x40ULL
#define nvmlClocksThrottleReasonHwPowerBrakeSlowdown 0x80ULL
#define nvmlClocksThrottleReasonAll 0x1ffULL

#define nvmlInit nvmlInit_v2
#define nvmlDeviceGetCount nvmlDeviceGetCount_v2
#define nvmlDeviceGetHandleByIndex nvmlDeviceGetHandleByIndex_v2
#define nvmlDeviceGetHandleByPciBusId nvmlDeviceGetHandleByPciBusId_v2

COCLPY_API nvmlReturn_t nvmlInit(void);
COCLPY_API nvmlReturn_t nvmlInitWithFlags(unsigned flags);
COCLPY_API nvmlReturn_t nvmlShutdown(void);
COCLPY_API const char* nvmlErrorString(nvmlReturn_t result);
COCLPY_API nvmlReturn_t nvmlSystemGetDriverVersion(char* version, unsigned length);
COCLPY_API nvmlReturn_t nvmlSystemGetCudaDriverVersion(int* version);
COCLPY_API nvmlReturn_t nvmlDeviceGetCount(unsigned* count);
COCLPY_API nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t* device);
COCLPY_API nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char* id, nvmlDevice_t* device);
COCLPY_API nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* uuid, nvmlDevice_t* device);
COCLPY_API nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index);
COCLPY_API nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* name, unsigned length);
COCLPY_API nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* uuid, unsigned length);
COCLPY_API nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major,
                                                           int* minor);
/* What is used counts this process alone. */
COCLPY_API nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory);
COCLPY_API nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type,
                                                  unsigned* megahertz);

/* CALL(name, (parameters), their names...) */
#define COCLPY_NVML_SENSORS(CALL) \
  CALL(GetClock, (nvmlDevice_t it, nvmlClockType_t type, nvmlClockId_t id, unsigned* megahertz), \
       it, type, id, megahertz) \
  CALL(GetClockInfo, (nvmlDevice_t it, nvmlClockType_t type, unsigned* megahertz), \
       it, type, megahertz) \
  CALL(GetApplicationsClock, (nvmlDevice_t it, nvmlClockType_t type, unsigned* megahertz), \
       it, type, megahertz) \
  CALL(GetCurrentClocksThrottleReasons, (nvmlDevice_t it, unsigned long long* reasons), \
       it, reasons) \
  CALL(GetFanSpeed, (nvmlDevice_t it, unsigned* percent), it, percent) \
  CALL(GetMemoryBusWidth, (nvmlDevice_t it, unsigned* bits), it, bits) \
  CALL(GetPowerManagementLimit, (nvmlDevice_t it, unsigned* milliwatts), it, milliwatts) \
  CALL(GetEnforcedPowerLimit, (nvmlDevice_t it, unsigned* milliwatts), it, milliwatts) \
  CALL(GetPowerUsage, (nvmlDevice_t it, unsigned* milliwatts), it, milliwatts) \
  CALL(GetTotalEnergyConsumption, (nvmlDevice_t it, unsigned long long* millijoules), \
       it, millijoules) \
  CALL(GetSamples, (nvmlDevice_t it, nvmlSamplingType_t type, unsigned long long since, \
                    nvmlValueType_t* kind, unsigned* count, nvmlSample_t* samples), \
       it, type, since, kind, count, samples) \
  CALL(GetTemperature, (nvmlDevice_t it, nvmlTemperatureSensors_t sensor, unsigned* celsius), \
       it, sensor, celsius) \
  CALL(GetTemperatureThreshold, (nvmlDevice_t it, nvmlTemperatureThresholds_t kind, unsigned* celsius), \
       it, kind, celsius) \
  CALL(GetUtilizationRates, (nvmlDevice_t it, nvmlUtilization_t* rates), it, rates)
#define COCLPY_DECLARE(name, parameters, ...) COCLPY_API nvmlReturn_t nvmlDevice##name parameters;
COCLPY_NVML_SENSORS(COCLPY_DECLARE)
#undef COCLPY_DECLARE

#endif
